"""A phone as the camera, through its browser. Nothing here listens until a `Phone` is made."""

from referee.phone.camera import Phone
from referee.phone.network import home_addresses

__all__ = ["Phone", "home_addresses"]
