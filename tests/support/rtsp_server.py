"""`python3 rtsp_server.py UDP|TCP` serves a moving ball on loopback through GStreamer, and prints the port.

Run it with the system's Python, which has GStreamer's bindings.
"""

import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")

from gi.repository import GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

Gst.init(None)
loopback = GstRtspServer.RTSPAddressPool()
loopback.add_range("127.0.0.1", "127.0.0.1", 42000, 42999, 0)
camera = GstRtspServer.RTSPMediaFactory()
camera.set_launch(
    "( videotestsrc is-live=true pattern=ball ! video/x-raw,format=I420,width=192,height=128,framerate=30/1 "
    "! jpegenc ! rtpjpegpay name=pay0 )"
)
camera.set_protocols(getattr(GstRtsp.RTSPLowerTrans, sys.argv[1]))
camera.set_address_pool(loopback)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service="0")
server.get_mount_points().add_factory("/table", camera)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
