"""A fire in an office: the way out, and how long each room can afford to delay."""

from pathlib import Path

import wayout

(office,) = wayout.load(Path(__file__).with_suffix(".toml"))

result = wayout.solve(office)
print(f"Leaving at once, the walker is out at tick {result.arrival}.")

# Hazards that only grow make the last departure also the time that one can stay.
latest = wayout.latest_departure(office)
for room, cell in {"north-west": (2, 2), "south-west": (8, 2), "north-east": (2, 17)}.items():
    print(f"Leave the {room} room by tick {latest[cell]}.")

wayout.render(office, result, path="building_fire.gif", title="A fire in an office")
