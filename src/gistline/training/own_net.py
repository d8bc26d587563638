"""Training one of the papers' nets on dialogues and their summaries."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from gistline.errors import InputError, UsageError
from gistline.evaluation.example import Example
from gistline.nets import recipe_of
from gistline.nets.base import Net, Recipe, Settings
from gistline.nets.folder import TrainedNet, load_net, save_net
from gistline.nets.key_points import Rules
from gistline.nets.samples import Sample, encode, with_summary
from gistline.selection import Selection
from gistline.training.held_out import hold_out, in_a_line, rouge
from gistline.training.labelling import Labelled, choose_rules, labelled, report_labels, vocabulary_of
from gistline.training.runs import STATE_FILE, close_run, open_run
from gistline.training.trainer import Budget, Trainer
from gistline.transcript import Transcript

_LANGUAGE_SAMPLE = 200  # dialogues


def train_net(
    name: str,
    training: Sequence[Example],
    folder: Path,
    budget: Budget,
    *,
    validation: Sequence[Example] | None = None,
    settings: Settings | None = None,
    rules: Rules | None = None,
    start: Path | None = None,
    seed: int = 0,
    report: Callable[[str], None] = print,
) -> TrainedNet:
    """Train the net called `name` in `folder`, or resume that.

    Unless `validation` is given, a tenth of the examples is held out. `settings` are by default the small preset.
    From the folder `start` come the first weights, the vocabulary, and unless they are given, settings and rules.
    """
    recipe = recipe_of(name)
    earlier = load_net(start) if start else None
    settings = settings or (_inherited_settings(recipe, earlier) if earlier else recipe.presets["small"])
    if validation is None:
        training, validation = hold_out(training, seed)
    if recipe.kind == "support":
        rules = choose_rules([*training, *validation], rules or (earlier.rules if earlier else None), recipe.plans)
    taught, held_out = ([labelled(example, recipe, rules) for example in part] for part in (training, validation))
    if not taught:
        raise InputError("There is nothing to train on. Give rows with a dialogue and a summary.")
    torch.manual_seed(seed)
    keys = rules.keys if rules and recipe.plans else ()
    vocabulary = earlier.net.vocabulary if earlier else vocabulary_of(taught, settings.vocabulary, keys)
    net = recipe.build(settings, vocabulary)
    if earlier:
        _inherit_weights(net, earlier, keys)
    fingerprint = hashlib.sha256(repr((name, settings, rules, seed, start and start.resolve())).encode())
    for example in (*taught, *held_out):
        fingerprint.update(repr((example.dialogue.turns, example.summaries, example.topics)).encode())
    open_run(folder, fingerprint.hexdigest())

    if rules and recipe.plans:
        report_labels(taught, rules, folder, report)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    report(
        f"{'Resuming' if (folder / STATE_FILE).exists() else 'Training'} {recipe.title} on the {device}: "
        f"{net.size:,} parameters, {len(taught):,} dialogues and {len(held_out):,} held out."
    )
    samples = _samples(taught, net)
    if recipe.kind == "support":  # a meeting net's summaries have a set length
        net.allow_for(samples)
    trainer = Trainer(net.to(device), samples, _samples(held_out, net), budget, seed)
    records = trainer.fit(recipe.stages, folder / STATE_FILE)
    for record in records:
        best = f", best validation loss {min(loss for _, loss in record.checks):.3f}" if record.checks else ""
        report(f"Stage {record.name}: {record.steps:,} steps in {record.seconds:.0f} s{best}.")
    history = {"dialogues": len(taught), "seed": seed, "stages": list(map(asdict, records))}
    languages = sorted({*_languages(taught), *(earlier.languages if earlier else ())})
    trained = TrainedNet(name, net, rules, languages, history)
    save_net(trained, folder)
    close_run(folder)
    return trained


def held_out_rouge(trained: TrainedNet, examples: Sequence[Example]) -> str:
    outputs = [written.text for written in trained.write(Selection().apply(e.dialogue) for e in examples)]
    return in_a_line(rouge(outputs, [example.references for example in examples]))


def _inherited_settings(recipe: Recipe, earlier: TrainedNet) -> Settings:
    if not isinstance(earlier.net.settings, type(recipe.presets["small"])):
        raise _other_layers(earlier)
    return earlier.net.settings


def _other_layers(earlier: TrainedNet) -> UsageError:
    return UsageError(f"The {earlier.name} net to start from has other layers. Train the same model and size.")


def _inherit_weights(net: Net, earlier: TrainedNet, keys: tuple[str, ...]) -> None:
    """Parts that the earlier net lacks, such as a pointer, start fresh."""
    own, weights = net.state_dict(), earlier.net.state_dict()
    if any(name not in own or own[name].shape != value.shape for name, value in weights.items()):
        raise _other_layers(earlier)
    if keys != earlier.net.vocabulary.keys:
        raise UsageError(f"The net to start from has other key points ({', '.join(net.vocabulary.keys)}). Use those.")
    net.load_state_dict(weights, strict=False)


def _samples(examples: Sequence[Labelled], net: Net) -> list[Sample]:
    """One for each summary of each dialogue."""
    samples = []
    for example in examples:
        read = replace(encode(example.dialogue, net.vocabulary, example.spoken), topics=example.topics)
        samples += [with_summary(read, parts, net.vocabulary) for parts in example.summaries]
    return samples


def _languages(examples: Sequence[Labelled]) -> list[str]:
    """Those that a twentieth of the dialogues are in."""
    some = examples[:: len(examples) // _LANGUAGE_SAMPLE + 1]
    counts = Counter(Transcript(example.dialogue).language for example in some)
    return [language for language, count in counts.items() if 20 * count >= len(some)]
