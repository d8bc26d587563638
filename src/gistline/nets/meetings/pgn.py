"""The Pointer-Generator with coverage, on whole meetings."""

from dataclasses import replace

import torch
from torch import nn

from gistline.nets.attention import AdditiveAttention
from gistline.nets.meetings.presets import PRESETS, WRITE_FIRST, MeetingSettings
from gistline.nets.recurrent import POINTER_GENERATOR, Seq2seq
from gistline.nets.vocabulary import Vocabulary


def _build(settings: MeetingSettings, vocabulary: Vocabulary) -> Seq2seq:
    """Its attention is as narrow as the settings say, since that is the cost of a long source."""
    net = Seq2seq(settings, vocabulary, attends=True, copies=True)
    net.attention = AdditiveAttention(2 * settings.width, settings.width, settings.attention)
    net.w_coverage = nn.Parameter(torch.zeros(settings.attention))
    nn.init.constant_(net.p_gen.bias, WRITE_FIRST)
    return net


_PRESETS = {"small": replace(PRESETS["small"], width=64), "paper": replace(PRESETS["paper"], attention=64)}
PGN = replace(POINTER_GENERATOR, title="PGN", build=_build, presets=_PRESETS, kind="meeting")
