"""What macOS needs around a camera, and OpenCV does not do. On other systems these do nothing."""

import sys
import time

_NOT_ASKED_YET = 0
_LONGEST_WAIT_S = 120.0


def wait_for_permission() -> None:
    """OpenCV asks the user, and fails without waiting for the answer (opencv#15307)."""
    if sys.platform == "darwin":
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

        def is_undecided() -> bool:
            return bool(AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) == _NOT_ASKED_YET)

        if is_undecided():
            AVCaptureDevice.requestAccessForMediaType_completionHandler_(AVMediaTypeVideo, lambda _: None)
        deadline = time.monotonic() + _LONGEST_WAIT_S
        while is_undecided() and time.monotonic() < deadline:
            notice_cameras()
            time.sleep(0.1)


def notice_cameras() -> None:
    """The list of cameras changes only while the main thread's run loop runs (opencv#27294)."""
    if sys.platform == "darwin":
        from AVFoundation import NSDate, NSRunLoop

        NSRunLoop.currentRunLoop().runUntilDate_(NSDate.date())
