"""Decoding a recording, into one track for each side of a call if its channels keep the sides apart."""

from typing import IO

import av
import numpy as np
from faster_whisper import decode_audio
from numpy.typing import NDArray

from gistline.errors import InputError

Samples = NDArray[np.float32]

RATE = 16_000
_FRAME = RATE // 5
_APART = 4.0  # 12 dB between the channels: a line of one's own, not a place in the room
_SILENT = 0.1  # of a track's loud level


def decode(file: IO[bytes], separate: bool) -> list[Samples]:
    try:
        with av.open(file, "r", metadata_errors="ignore") as container:
            channels = [stream.channels for stream in container.streams.audio]
        if not channels:
            raise InputError("it has no sound. Give a recording with an audio track.")
        file.seek(0)
        if not (separate and channels[0] == 2):
            return [decode_audio(file, RATE)]
        left, right = decode_audio(file, RATE, split_stereo=True)
    except (av.FFmpegError, ValueError, AttributeError) as error:
        raise InputError("its sound cannot be decoded. Check that it plays, or save it as WAV.") from error
    return sides(left, right)


def sides(left: Samples, right: Samples) -> list[Samples]:
    """Two tracks if the channels take turns; otherwise their mix, as for a stereo microphone."""
    frames = len(left) // _FRAME
    if not frames:
        return [(left + right) / 2]
    levels = np.stack([track[: frames * _FRAME].reshape(frames, _FRAME).std(axis=1) for track in (left, right)])
    loud = np.percentile(levels.max(axis=0), 95)
    heard = levels.max(axis=0) > loud * _SILENT
    leads = heard & (levels > levels[::-1] * _APART)
    if leads.sum(axis=1).min() < 2 or leads.sum() < heard.sum() / 2:
        return [(left + right) / 2]
    return [
        _without_echo(track, level, leads[own], leads[1 - own], levels[1 - own])
        for own, (track, level) in enumerate(zip((left, right), levels, strict=True))
    ]


def _without_echo(
    track: Samples,
    level: Samples,
    leads: NDArray[np.bool_],
    other_leads: NDArray[np.bool_],
    other_level: Samples,
) -> Samples:
    """Silence the other side's voice where it leaks in, or Whisper would write it down twice."""
    leak = np.median(level[other_leads] / other_level[other_leads])
    own_voice = leads | (level > other_level * leak * 2)
    muted = np.repeat(~own_voice & other_leads, _FRAME)
    track = track.copy()
    track[: len(muted)][muted] = 0
    return track
