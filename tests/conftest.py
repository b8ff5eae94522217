import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "wayout",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WAYOUT_EXAMPLES", "300")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("wayout")
