from wayout.values import Mask

class Floor:
    def __init__(self, walls: Mask) -> None: ...
