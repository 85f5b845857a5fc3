"""A phone as the camera, through its browser. Nothing here listens until a `Phone` is made."""

from referee.sources.phone.camera import Phone
from referee.sources.phone.network import home_addresses

__all__ = ["Phone", "home_addresses"]
