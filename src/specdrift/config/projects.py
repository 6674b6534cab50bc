"""A config's data, validated and compiled into a Project."""

from specdrift.config.catalogue import select_rules
from specdrift.config.globs import compile_globs
from specdrift.config.tables import ConfigFile, GateTable, TargetTable
from specdrift.config.validation import Invalid, Origin
from specdrift.model.globs import MARKDOWN, Globs
from specdrift.model.settings import GateSettings, JudgeSettings, Project, Selection, TargetSettings

_YAML = (".yml", ".yaml")


def build_project(origin: Origin, data: object, folder: str) -> Project:
    """Its `rules` are the catalogue's alone: each rule file is loaded, and cached, by itself."""
    config = origin.validate(ConfigFile, data)
    with origin.at("exclude"):
        exclude = compile_globs(config.exclude, folder)
    with origin.at("rules"):
        rules = select_rules(config.rules, folder)
    with origin.at("rule_files"):
        rule_files = compile_globs(config.rule_files, folder, anchored=True, suffixes=_YAML)
    return Project(
        path=origin.name,
        folder=folder,
        targets=tuple(
            _target(origin, name, table, folder, config.comments)
            for name, table in config.targets.items()
        ),
        discover=not config.targets if config.discover is None else config.discover,
        judge=JudgeSettings(**dict(config.judge)) if config.judge else None,
        gate=_gate(config.gate),
        exclude=exclude,
        comments=config.comments,
        rules=rules,
        rule_files=rule_files,
    )


def _target(
    origin: Origin, name: str, table: TargetTable, folder: str, comments: bool
) -> TargetSettings:
    with origin.at("targets", name, "spec"):
        spec = compile_globs(table.spec, folder, anchored=True, suffixes=MARKDOWN)
        _require_a_match(spec, "Name a spec file.")
    code = None
    if table.code is not None:
        with origin.at("targets", name, "code"):
            code = compile_globs(table.code, folder)
            _require_a_match(code, "Add a pattern without `!`, or omit `code` to have it found.")
    rubrics = []
    for rubric_name, rubric in table.rubrics.items():
        with origin.at("targets", name, "rubrics", rubric_name):
            rubrics.append(rubric.rubric(rubric_name))
    select = table.select
    return TargetSettings(
        name=name,
        spec=spec,
        code=code,
        select=Selection(**{key: tuple(entries) for key, entries in select}) if select else None,
        rubrics=tuple(rubrics),
        generate=table.generate,
        planned=table.planned,
        comments=comments if table.comments is None else table.comments,
    )


def _require_a_match(globs: Globs, hint: str) -> None:
    if not any(glob.include for glob in globs.patterns):
        raise Invalid([], "can match no file", hint)


def _gate(table: GateTable | None) -> GateSettings:
    if table is None:
        return GateSettings()
    return GateSettings(**dict(table))._replace(block_on=tuple(dict.fromkeys(table.block_on)))
