"""A list of rules as JSON."""

import json
import math
from typing import Any

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.text import Source, faults_of, quoted, read_text
from gpu_aco.rules.cases import Attribute
from gpu_aco.rules.model import Origin, Rule, RuleList
from gpu_aco.rules.terms import TESTS, THRESHOLD_TESTS, Term

FORMAT, VERSION = "gpu-aco rules", 1


def to_json(model: RuleList) -> str:
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "classes": list(model.classes),
        "columns": [
            {"name": name, "categories": None if categories is None else list(categories)}
            for name, categories in model.attributes
        ],
        "rules": [
            {
                "if": [list(model.stated(term)) for term in rule.terms],
                "then": model.classes[rule.label],
                "cases": counts,
            }
            for rule, counts in zip(model.rules, model.counts.tolist(), strict=True)
        ],
    }
    if model.origin:
        saved["python"] = model.origin._asdict()
    return json.dumps(saved, indent=1, default=str) + "\n"


def load_model(path: Source) -> RuleList:
    with faults_of(path):
        try:
            saved = json.loads(read_text(path))
        except (ValueError, RecursionError) as error:
            raise InputError(f"not a model file, or a damaged one ({error})") from None
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise InputError("not a model file of gpu-aco rules")
        try:
            version = _a(int, saved["version"])
            model = _from_dict(saved) if version == VERSION else None
        except KeyError as error:
            raise InputError(f"the model is damaged: {quoted(str(error.args[0]))} is not defined") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"the model is damaged: {error}") from None
        if model is None:
            raise InputError(f"the model has version {version} and this gpu-aco reads {VERSION}; upgrade it")
        return model


def _from_dict(saved: dict[str, Any]) -> RuleList:
    classes = _places(saved["classes"])
    columns = _places([_a(dict, column)["name"] for column in _a(list, saved["columns"])])
    categories = [
        None if (own := column["categories"]) is None else _places(own) for column in saved["columns"]
    ]

    def term(name: str, test: str, value: Any) -> Term:
        known = categories[columns[name]]
        if test not in TESTS or (known is not None and test in THRESHOLD_TESTS):
            raise ValueError(f"{quoted(name)} cannot be tested with {quoted(str(test))}")
        if known is None and (type(value) not in (int, float) or not math.isfinite(value)):
            raise ValueError(f"{quoted(name)} is compared with {quoted(str(value))}, which is not a number")
        return Term(columns[name], test, float(value if known is None else known[value]))

    rules, counts = [], []
    for rule in _a(list, saved["rules"]):
        terms = [_a(list, stated) for stated in _a(list, _a(dict, rule)["if"])]
        if any(len(stated) != 3 for stated in terms):
            raise ValueError("a term must be a column, a test and a value")
        rules.append(Rule(tuple(term(*stated) for stated in terms), classes[rule["then"]]))
        counts.append([_a(int, count) for count in _a(list, rule["cases"])])
        if len(counts[-1]) != len(classes) or min(counts[-1]) < 0:
            raise ValueError("a rule's cases must be one count for each class")
    if not rules or rules[-1].terms or not all(rule.terms for rule in rules[:-1]):
        raise ValueError("the last rule, and no other, must have no terms")
    attributes = tuple(
        Attribute(name, None if own is None else tuple(own))
        for name, own in zip(columns, categories, strict=True)
    )
    origin = _origin(_a(dict, saved["python"]), len(classes)) if "python" in saved else None
    return RuleList(
        attributes, _a(str, saved["target"]), tuple(classes), tuple(rules), np.array(counts, np.intp), origin
    )


def _origin(saved: dict[str, Any], classes: int) -> Origin:
    values = _a(list, saved["classes"])
    if len(values) != classes or set(map(type, values)) not in ({str}, {int}, {float}, {bool}):
        raise ValueError("the classes for Python must be one value for each class, all of one type")
    return Origin(values, None if saved["columns"] is None else list(_places(saved["columns"])))


def _a[T](kind: type[T], value: Any) -> T:
    if type(value) is not kind:
        raise ValueError(f"{quoted(json.dumps(value))} stands where a {kind.__name__} belongs")
    return value


def _places(names: Any) -> dict[str, int]:
    places = {_a(str, name): place for place, name in enumerate(_a(list, names))}
    if len(places) != len(names):
        raise ValueError("a name is listed twice")
    return places
