"""Rules by name or from a file. The built-in sets are the TOML files in rules/sets."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from napoleon_sim.errors import NapError, unknown
from napoleon_sim.io.files import MEGABYTE, PathLike, decode, expanded, named, read_bytes
from napoleon_sim.io.ladder_keys import with_terms
from napoleon_sim.io.rule_checks import MAX_STAKE, Settings
from napoleon_sim.io.rule_keys import FLAGS, VERSION, checked, settings_of, to_rules
from napoleon_sim.io.shell import shell_word
from napoleon_sim.rules.contracts import KNOWN_BIDS, Rules, titled

RulesLike = PathLike | Mapping[str, Any] | Rules
"""A built-in set's name, a rule file's path, or a dict with a rule file's keys."""

BUILT_IN = (
    "standard",
    "foster",
    "hoffmann",
    "baxter-wray",
    "britannica",
    "pub",
    "peep",
    "sir-garnet",
    "floater",
    "pool",
    "unshuffled",
)
_MOST_DOTS = 100
_FIRST_KEYS = {"pack", "joker", "all_pass", "settle", "ladder", "contracts"}
_FIRST_TERMS = ("win", "lose", "trumps")
"""With `_FIRST_KEYS` and the known bids, these are all that version 1 of the format has."""


def load_rules(source: RulesLike = "standard", **changes: Any) -> Rules:
    """Read a built-in set, a file or a dict, and put any of a rule file's keys on top."""
    settings, flags = _settings_and_flags(source)
    given = checked({key: value for key, value in changes.items() if value is not None})
    rules = to_rules(_changed(settings, given))
    return replace(rules, flags=_flags_for(flags, _differences(settings, given)))


def _settings_and_flags(source: RulesLike) -> tuple[Settings, str]:
    """Give whole settings, and the flags by which a command line would ask for them."""
    if isinstance(source, Rules):
        return _completed(to_document(source), source.name), source.flags
    if isinstance(source, Mapping):
        own = checked(source)
        base = _built_in(own.pop("base", "standard"))
        changes = {key: own[key] for key in own.keys() - {"version", "name", "description"}}
        flags = _flags_for(_settings_and_flags(base["name"])[1], _differences(base, changes))
        return _changed(base, changes) | {key: own[key] for key in own.keys() & {"name"}}, flags
    if isinstance(source, str | os.PathLike):
        return _read(os.fspath(source)), "" if source == "standard" else _flag("rules", source)
    raise unknown("rules", source, BUILT_IN)


def _differences(settings: Settings, changes: Settings) -> Settings:
    """Keep the changes that change something, in the order of their keys."""
    after = _on_top(settings, changes)
    return {key: changes[key] for key in sorted(changes) if after[key] != settings[key]}


def _changed(settings: Settings, changes: Settings) -> Settings:
    """Make the changes, and add them to the name."""
    labels = ", ".join(labels_of(_differences(settings, changes)))
    name = f"{settings['name']} ({labels})" if labels else settings["name"]
    return _on_top(settings, changes) | {"name": name}


def labels_of(changes: Settings) -> Iterator[str]:
    """Say each change in a few words, for the name of the rules."""
    for key, value in changes.items():
        if key == "contracts":
            for bid, terms in value.items():
                yield from (f"{titled(bid)} {_term_label(*term)}" for term in terms.items())
        elif key == "pool":
            yield from (f"pool {_term_label(*term)}" for term in value.items())
        elif key == "ladder":
            yield f"bids {' '.join(map(titled, value))}"
        elif key not in FLAGS:
            yield _term_label(key, value)
        elif isinstance(value, bool):
            yield key if value else f"no {key}"
        else:
            yield FLAGS[key].label.format(value)


def _term_label(term: str, value: Any) -> str:
    if term == "trumps":
        return "with trumps" if value else "without trumps"
    if term in ("win", "lose"):
        return f"{term}s {value}"
    return f"{term.replace('_', ' ')} {str(value).lower()}"


def _flags_for(flags: str, changes: Settings) -> str:
    """Add the flags for some changes. Rules that flags can't give must be put in a file."""
    if changes.keys() - FLAGS.keys():
        return " --rules FILE"
    return flags + "".join(_flag(key, value) for key, value in changes.items())


def _flag(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return f" --{key}" if value else f" --no-{key}"
    return f" --{key.replace('_', '-')} {shell_word(str(value))}"


def description_of(name: str) -> str:
    return str(_built_in(name)["description"])


def from_document(document: Settings, name: str) -> Rules:
    """Make the rules that a document in the format of a rule file describes."""
    return to_rules(_completed(document, name))


def _completed(document: Settings, name: str) -> Settings:
    """Complete the settings of a rule file, taking from its base whatever it doesn't say."""
    own = checked(document)
    base = _built_in(own.pop("base", "standard"))
    return _on_top(base, {"name": name, **own})


def to_document(rules: Rules) -> Settings:
    """Write these rules as a rule file would: only where they differ from the standard.

    The version is the lowest that holds them, so that an earlier release reads what it can play.
    """
    own, usual = settings_of(rules), _standard_settings()
    contracts = {}
    for bid, terms in own.pop("contracts").items():
        known = usual["contracts"].get(bid) or usual["contracts"]["1"] | {"tricks": None}
        if changed := {term: value for term, value in terms.items() if known.get(term) != value}:
            contracts[bid] = {term: terms[term] for term in _FIRST_TERMS} | changed
    document = {key: value for key, value in own.items() if value != usual[key]}
    if contracts:
        document["contracts"] = contracts
    has_new_terms = any(len(terms) > len(_FIRST_TERMS) for terms in contracts.values())
    is_new = has_new_terms or rules.doubles_stakes or document.keys() - _FIRST_KEYS
    version = VERSION if is_new else 1
    return {"version": version, "name": rules.name, **document}


@cache
def _standard_settings() -> Settings:
    """Give the standard settings, with the terms of every known bid."""
    every_bid = settings_of(from_document({"ladder": list(KNOWN_BIDS)}, ""))["contracts"]
    return settings_of(load_rules()) | {"contracts": every_bid}


def _read(source: str) -> Settings:
    if source.lower() in BUILT_IN or not (Path(source).suffix or os.path.exists(expanded(source))):
        return _built_in(source)
    text = decode(read_bytes(source, MEGABYTE), source)
    try:
        _check_lines(text)
        settings = _completed(tomllib.loads(text), Path(source).stem)
        to_rules(settings)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise NapError(
            f'{named(source)} isn\'t TOML: {error}. Write lines such as base = "foster".'
        ) from None
    except ValueError as error:
        raise NapError(f"{named(source)}: {error}") from None
    return settings


def _check_lines(text: str) -> None:
    """Refuse a very deep key or a very long number, which TOML's reader can't cope with."""
    for number, line in enumerate(text.split("\n"), start=1):
        if line.lstrip().startswith("#"):
            continue
        if line.count(".") > _MOST_DOTS:
            raise NapError(f"line {number} has over {_MOST_DOTS} dots: a key has at most 3 parts.")
        if re.search(r"(?<![\w'\"])\d\w{60}", line):
            raise NapError(f"line {number} has a huge number: none may be over {MAX_STAKE}.")


def _built_in(name: str) -> Settings:
    if name.lower() not in BUILT_IN:
        raise unknown("rules", name, BUILT_IN)
    name = name.lower()
    text = (Path(__file__).parents[1] / "rules" / "sets" / f"{name}.toml").read_text(
        encoding="utf-8"
    )
    own = {"name": name, **checked(tomllib.loads(text))}
    return own if name == "standard" else _on_top(_built_in("standard"), own)


def _on_top(base: Settings, changes: Settings) -> Settings:
    settings = base | changes
    contracts = with_terms(base["contracts"], changes.get("contracts", {}), settings["ladder"])
    return settings | {"contracts": contracts, "pool": base["pool"] | changes.get("pool", {})}
