"""An OpenAPI document as subjects with facts, by each field's path: a schema may be renamed."""

LIMITS = ("maxLength", "maxItems", "maximum", "exclusiveMaximum")
LIMITS += ("minLength", "minItems", "minimum", "exclusiveMinimum", "pattern", "format")


def subjects_of(document):
    subjects = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            for subject, facts in _operation(document, f"{method.upper()} {path}", operation):
                subjects.setdefault(subject, []).extend(facts)
    return subjects


def _operation(document, route, operation):
    yield route, [f"is named {operation['operationId']}"]
    for parameter in operation.get("parameters", ()):
        name = f"{parameter['in']} {parameter['name']}"
        yield route, [f"needs {name}"] if parameter.get("required") else []
        yield from _fields(document, f"{route} {name}", parameter["schema"], _sent)
    body = operation.get("requestBody", {})
    yield route, ["needs a body"] if body.get("required") else []
    for kind, content in body.get("content", {}).items():
        yield route, [f"takes {kind}"]
        yield from _fields(document, f"{route} body", content["schema"], _sent)
    for status, answer in operation["responses"].items():
        yield route, [f"answers {status}"]
        for kind, content in answer.get("content", {}).items():
            yield route, [f"answers {status} as {kind}"]
            schema = content.get("schema", {})
            yield from _fields(document, f"{route} answer {status}", schema, _answered)


def _fields(document, subject, schema, facts_of):
    if reference := schema.get("$ref"):
        schema = document["components"]["schemas"][reference.rpartition("/")[2]] | schema
    yield subject, list(facts_of(schema))
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _fields(document, subject, choice, facts_of)
    for name, field in schema.get("properties", {}).items():
        yield from _fields(document, f"{subject}.{name}", field, facts_of)
    if "items" in schema:
        yield from _fields(document, f"{subject}[]", schema["items"], facts_of)


def _sent(schema):
    if "type" in schema:
        yield f"takes {schema['type']}"
    if "default" in schema:
        yield f"defaults to {schema['default']!r}"
    yield from (f"takes {value!r}" for value in schema.get("enum", ()))
    yield from (f"needs {name}" for name in schema.get("required", ()))
    yield from (f"needs {limit} {schema[limit]}" for limit in LIMITS if limit in schema)


def _answered(schema):
    if "type" in schema:
        yield f"may be {schema['type']}"
    if "format" in schema:
        yield f"is written as {schema['format']}"
    yield from (f"always has {name}" for name in schema.get("required", ()))
