"""The templates of the pages that are written to files: the report and the pocket page."""

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("napoleon_sim.present", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
