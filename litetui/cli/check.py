"""`litetui check`."""

from argparse import Namespace

from kit import SourceMap
from litetui.cli.options import language_for
from litetui.cli.output import notice, result, result_json
from litetui.files import display_name, read_source


def main(arguments: Namespace) -> int:
    found = []
    for file in arguments.files:
        source = SourceMap(read_source(file), display_name(file))
        found += [
            (source, each) for each in language_for(file, arguments.lang).check(source.source)
        ]
    if arguments.json:
        result_json([{"file": source.name} | finding.record() for source, finding in found])
    elif found:
        result("\n".join(source.render(finding) + "\n" for source, finding in found))
    else:
        notice(f"no findings in {len(arguments.files)} file(s); nothing was run")
    return int(any(finding.severity == "error" for _, finding in found))
