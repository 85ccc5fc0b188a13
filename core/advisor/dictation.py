"""Spoken words as text, for the trader to correct before anything is done with them."""

import io
import wave
from dataclasses import replace

import numpy as np

from core.base.errors import Refusal, ServiceError
from core.workspace import Workspace

LONGEST_SECONDS = 120  # well inside Groq's 25 MB
SHORTEST_SECONDS = 0.3
WAIT_SECONDS = 20
SILENT_BELOW = 200  # of 32,768. Whisper makes words up for silence.
VOCABULARY = "Nifty, Bank Nifty, P&L, stop loss, breakout, pullback, FOMO. Pichle mahine kitna kamaya?"


def can_listen(workspace: Workspace) -> bool:
    return workspace.groq is not None


def _check(recording: bytes) -> None:
    try:
        with wave.open(io.BytesIO(recording)) as sound:
            seconds = sound.getnframes() / sound.getframerate()
            if seconds > LONGEST_SECONDS:
                raise Refusal(f"A recording may be up to {LONGEST_SECONDS} seconds long. Say it in parts.")
            samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2").astype(int)
    except (wave.Error, EOFError, ValueError, ZeroDivisionError):
        raise Refusal("That recording cannot be read. Record it again.") from None
    if seconds < SHORTEST_SECONDS or np.abs(samples).max(initial=0) < SILENT_BELOW:
        raise Refusal("Nothing was heard. Check the microphone, and record it again.")


def transcribe(workspace: Workspace, recording: bytes) -> str:
    """Sends a WAV recording to Groq. Neither it nor its words are stored."""
    if workspace.groq is None:
        raise Refusal("Speaking needs a Groq key, which goes on the Settings page.")
    _check(recording)
    patient = replace(workspace.groq, timeout=max(workspace.groq.timeout, WAIT_SECONDS))
    try:
        heard = patient.transcribe(workspace.settings.groq_speech_model, recording, VOCABULARY)
    except ServiceError as failure:
        raise Refusal(f"{str(failure).replace('GROQ_MODEL', 'GROQ_SPEECH_MODEL')} Type it instead.") from None
    if not heard:
        raise Refusal("No words were heard. Record it again.")
    return workspace.own_words(heard, "recording")
