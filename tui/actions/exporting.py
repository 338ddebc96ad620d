"""Writes the box for the web server, and the ads' categories for a spreadsheet."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from textual.binding import Binding

from bayleaf.engine.progress import Progress
from bayleaf.tui.actions.ruling import reread_settings
from bayleaf.tui.actions.saving import save_as, typed_path
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.messages import Exported
from bayleaf.tui.dialogs.prompts import Prompt
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.widgets.text import short_path

EXPORT = Binding("e", "export", "Export", tooltip="Export the box as a folder for your web server")


def export_box(app: BaseApp) -> None:
    """What is exported is the full model, under the settings file as it now is, so it may have to wait."""
    assert app.workspace.model
    site = app.workspace.model.source.paths

    def chosen(folder: Path) -> None:
        label = f"Exporting to {short_path(folder)} once the model is ready"
        awaited = JobKey.RULES, JobKey.OPEN, JobKey.MODEL
        reread_settings(app, lambda: app.jobs.after(awaited, folder, partial(export, folder), label))

    def export(folder: Path) -> None:
        now = app.workspace
        if not now.model or now.model.source.paths != site:
            app.notify("Other files were opened meanwhile, so nothing was exported.", severity="warning")
            return
        model, ads = now.model.learned, now.taxonomy.tree if now.taxonomy else None

        def work(progress: Progress) -> None:
            from bayleaf.engine.site.folder import export_site

            export_site(
                model, folder, ads=ads, ad_rules=now.ad_rules, saved_pages=now.page_texts, progress=progress
            )

        def done(_: None) -> None:
            app.change(site_folder=folder)
            app.push_screen(Exported(folder, with_ads=ads is not None))

        app.jobs.start(folder, work, done, label=f"Exporting to {short_path(folder)}")

    question = "A folder that your web server serves, such as /var/www/html/bayleaf:"
    suggestion = short_path(app.workspace.site_folder or "bayleaf")
    app.ask(Prompt("Export the box", question, typed_path, suggestion), chosen)


def export_categories(app: BaseApp) -> None:
    from bayleaf.engine.taxonomy.export import save_csv

    if opened := app.workspace.taxonomy:

        def saved(path: Path) -> None:
            if app.workspace.taxonomy is opened:
                app.change(taxonomy=replace(opened, table=path))

        save_as(app, "export", opened.table or "categories.csv", partial(save_csv, opened.tree), saved)
