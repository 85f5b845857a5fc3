"""`spit-referee get-voice`: the one thing for which the referee uses the internet."""

from dataclasses import replace

from referee.app.settings import load_settings, save_settings
from referee.cli.terminal import progress, show


def get_voice() -> None:
    """Download a natural voice (64 MB, from huggingface.co), and use it from now on."""
    from referee.app.voice import Speech, piper_voice

    settings = load_settings()
    with progress("Downloading the voice", 1) as advance:
        piper_voice.download(advance)
    with Speech(piper_voice.ID) as speech:
        speech.check()
    save_settings(replace(settings, voice=piper_voice.ID))
    show(f"The referee now speaks English as {piper_voice.NAME}. The page's set-up can change it back.")
