"""Lists the public surface, one fact a line, so that adding to it never changes an old line."""

import functools
import inspect
import re
import types
import typing
from pathlib import Path

import typer
from pydantic import BaseModel

import crawler
import workers
from crawler import platforms
from crawler.cli.app import app

PLATFORM_GUIDE = Path(__file__).parents[2] / "docs/platforms.md"


def commands(command=None, path=("framecrawl",)):
    """Every command and group, with the words that name it."""
    command = command or typer.main.get_command(app)
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


def command_facts():
    for path, command in commands():
        name = "command " + " ".join(path)
        required = [p.opts[0] for p in command.params if p.required and is_option(p)]
        yield " ".join([name, *required])
        arguments = [p for p in command.params if not is_option(p)]
        for parameter in command.params:
            if is_option(parameter):
                labels = [*parameter.opts, *parameter.secondary_opts]
            else:
                labels = [f"argument {arguments.index(parameter) + 1}"]
            traits = ["flag" if getattr(parameter, "is_flag", False) else "value"]
            traits += ["repeatable"] * (parameter.multiple or parameter.nargs == -1)
            traits += ["required"] * parameter.required
            if parameter.default is not None and parameter.default is not False:
                traits.append(f"default {parameter.default}")
            yield from (f"{name} {label}: {', '.join(traits)}" for label in labels)
            for choice in parameter.type_descriptor.choices or ():
                yield f"{name} {labels[0]} may be {choice}"


def is_option(parameter):
    return parameter.param_type_name == "option"


@functools.cache
def promised_fields():
    """The models of which only some fields are public, as the platform guide lists them."""
    rows = re.findall(r"(?m)^\| `(Candidate|Criteria)` \|(.*)", PLATFORM_GUIDE.read_text())
    return {model: re.findall(r"`(\w+)`", fields) for model, fields in rows}


class PythonSurface:
    """The exports, and every model that can be reached from them."""

    def __init__(self):
        self.models = {}
        self.facts = [f"python workers.{name}" for name in workers.__all__]
        for name in crawler.__all__:
            self._export(crawler, name)
        for name in platforms.__all__:
            self._export(platforms, name)
        for part in (platforms.Page, platforms.Platform):
            self._attributes(part)

    def _attributes(self, owner):
        properties = inspect.getmembers(owner, inspect.isdatadescriptor)
        for name in [*owner.__annotations__, *dict(properties)]:
            if not name.startswith("_"):
                self.facts.append(f"python {owner.__name__} has {name}")

    def _export(self, package, name):
        value = getattr(package, name)
        self.facts.append(f"python {package.__name__}.{name}")
        if typing.get_origin(value):
            self.facts.append(f"python {name} is a {self._type(value, name)}")
        elif not inspect.isclass(value):
            self._function(name, value)
        elif issubclass(value, BaseModel):
            self._model(value)
        elif issubclass(value, Exception):
            for base in value.__mro__[1:]:
                if base.__name__ in crawler.__all__:
                    self.facts.append(f"python {name} is a {base.__name__}")
        else:
            for method, function in inspect.getmembers(value, inspect.isfunction):
                public = re.fullmatch(r"[a-z]\w*|__(init|a?enter|a?exit)__", method)
                if public and function.__module__ != "typing":
                    self._function(f"{name}.{method}", function)

    def _function(self, name, function):
        signature = inspect.signature(function)
        parameters = [p for p in signature.parameters.values() if p.name not in ("self", "_")]
        # Required names share the function's line, since one more of them is a break.
        required = [p.name for p in parameters if p.default is p.empty and "*" not in str(p)]
        awaited = ", awaited" * inspect.iscoroutinefunction(function)
        subject = f"python {name}({', '.join(required)})"
        returned = self._type(signature.return_annotation, subject)
        self.facts.append(f"{subject} -> {returned}{awaited}")
        for place, parameter in enumerate(parameters, 1):
            subject = f"python {name} takes {parameter.name}"
            fact = f"{subject}: {self._type(parameter.annotation, subject)}"
            if parameter.default is not parameter.empty:
                fact += f" = {parameter.default!r}"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                fact += f", from position {place}"
            self.facts.append(fact)

    def _model(self, model):
        if self.models.setdefault(model.__name__, None) is model:
            return
        self.models[model.__name__] = model
        for name in promised_fields().get(model.__name__, model.model_fields):
            field = model.model_fields[name]
            subject = f"model {model.__name__}.{name}"
            if model is crawler.Settings:
                subject = f"setting {name.upper()}"
            fact = f"{subject}: {self._type(field.annotation, subject)}"
            if not field.is_required():
                fact += " = " + ("(computed)" if field.default_factory else _plain(field.default))
            if field.exclude:
                fact += ", not in JSON"
            if alias := field.serialization_alias:
                fact += f", {alias} in JSON"
            self.facts.append(fact)

    def _type(self, annotation, subject):
        """A type's name without its module, which is free to move."""
        origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
        if isinstance(annotation, list):
            return f"[{', '.join(self._type(part, subject) for part in annotation)}]"
        if origin is typing.Annotated:
            return self._type(parts[0], subject)
        if origin is typing.Literal:
            self.facts += [f"{subject} may be {value}" for value in parts]
            return type(parts[0]).__name__
        if origin in (typing.Union, types.UnionType):
            names = {self._type(part, subject) for part in parts}
            return " | ".join(sorted(names, key=lambda name: (name == "None", name)))
        if origin:
            return origin.__name__ + self._type(list(parts), subject)
        if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
            self._model(annotation)
        if annotation is types.NoneType:
            return "None"
        return getattr(annotation, "__name__", str(annotation))


def _plain(default):
    return f"{type(default).__name__}()" if isinstance(default, BaseModel) else repr(default)


def api_facts(document, known_models):
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            for given in operation.get("parameters", []):
                required = ", required" * given.get("required", False)
                yield f"{route} takes {given['name']} in the {given['in']}{required}"
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{route} takes {media}: {_shape(body.get('schema', {}))}"
            for status, response in operation["responses"].items():
                yield f"{route} answers {status}"
                for media, body in response.get("content", {}).items():
                    if status < "300":
                        yield f"{route} answers {status} {media}: {_shape(body.get('schema', {}))}"
    for name, schema in document["components"]["schemas"].items():
        if name not in known_models:
            for key, value in schema.get("properties", {}).items():
                yield f"json {name}.{key}: {_shape(value)}"


def _shape(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(_shape, schema["anyOf"]))
    if "items" in schema:
        return f"list[{_shape(schema['items'])}]"
    return str(schema.get("type", "any"))


def metric_facts(exposition):
    for name, kind in re.findall(r"(?m)^# TYPE (\S+) (\S+)", exposition):
        yield f"metric {name}: {kind}"
    for name, labels in re.findall(r"(?m)^(\w+)\{(.*)\}", exposition):
        yield from (f"metric {name} has label {label}" for label in re.findall(r'(\w+)="', labels))


def key_facts(subject, value, path=""):
    """The keys of JSON that no model describes."""
    if isinstance(value, list):
        for item in value:
            yield from key_facts(subject, item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"json of {subject}: {path}.{key}"
            yield from key_facts(subject, item, f"{path}.{key}")
