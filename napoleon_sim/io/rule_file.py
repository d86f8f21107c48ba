"""Rules by name or from a file. The built-in sets are the TOML files in rules/sets."""

import os
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from napoleon_sim.errors import NapError, unknown
from napoleon_sim.io.files import MEGABYTE, PathLike, decode, expanded, named, read_bytes
from napoleon_sim.io.rule_keys import (
    FLAGS,
    MAX_STAKE,
    VERSION,
    Settings,
    checked,
    settings_of,
    to_rules,
)
from napoleon_sim.io.shell import shell_word
from napoleon_sim.rules.contracts import Rules

BUILT_IN = ("standard", "foster", "hoffmann", "baxter-wray", "britannica", "pub")
_MOST_DOTS = 100


def load_rules(source: PathLike | Rules = "standard", **flags: Any) -> Rules:
    """A built-in set or a file, with any of the keys that are also flags on top."""
    if isinstance(source, Rules):
        settings = _completed(to_document(source), source.name)
    elif isinstance(source, str | os.PathLike):
        settings = _read(os.fspath(source))
    else:
        raise unknown("rules", source, BUILT_IN)
    given = checked({key: value for key, value in flags.items() if value is not None})
    changed = {key: value for key, value in sorted(given.items()) if value != settings[key]}
    labels = [_label(key, value) for key, value in changed.items()]
    name = f"{settings['name']} ({', '.join(labels)})" if labels else settings["name"]
    typed = (
        {"rules": source} if isinstance(source, str | os.PathLike) and source != "standard" else {}
    )
    words = (_flag(key, value) for key, value in (typed | changed).items())
    rules = to_rules({**settings, **changed, "name": name})
    return replace(rules, flags=getattr(source, "flags", "") + "".join(words))


def _label(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return key if value else f"no {key}"
    return FLAGS[key].label.format(value)


def _flag(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return f" --{key}" if value else f" --no-{key}"
    return f" --{key.replace('_', '-')} {shell_word(str(value))}"


def description_of(name: str) -> str:
    return str(_built_in(name)["description"])


def from_document(document: Settings, name: str) -> Rules:
    """The rules that a document in the format of a rule file describes."""
    return to_rules(_completed(document, name))


def _completed(document: Settings, name: str) -> Settings:
    """Whole settings from what a rule file says, and its base for what it doesn't."""
    own = checked(document)
    base = _built_in(own.pop("base", "standard"))
    return _on_top(base, {"name": name, **own})


def to_document(rules: Rules) -> Settings:
    """What a rule file would say for these rules: only where they differ from the standard."""
    standard, own = _built_in("standard"), settings_of(rules)
    contracts = {
        bid: terms
        for bid, terms in own.pop("contracts").items()
        if terms != {"trumps": True, **standard["contracts"][bid]}
    }
    document = {key: value for key, value in own.items() if value != standard[key]}
    if contracts:
        document["contracts"] = contracts
    return {"version": VERSION, "name": rules.name, **document}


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
    """TOML's reader takes far too long over a very deep key, and can't take a very long number."""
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
    changed = changes.get("contracts", {})
    contracts = {bid: terms | changed.get(bid, {}) for bid, terms in base["contracts"].items()}
    return {**base, **changes, "contracts": contracts}
