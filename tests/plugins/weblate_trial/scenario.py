"""Runs inside Weblate: import a catalogue, edit it and its glossary, and assert what the check says."""

from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.test import override_settings
from weblate.auth.models import User
from weblate.lang.models import Language
from weblate.trans.models import Component, Project, Unit
from weblate.utils.state import STATE_TRANSLATED
from weblate.vcs.git import LocalRepository

from mtqa_plugin import check_file
from mtqa_plugin.plugins import weblate_check

CATALOGUE = r"""
msgid ""
msgstr ""
"Language: sk\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n==1) ? 0 : (n>=2 && n<=4) ? 1 : 2;\n"

msgid "Close both valves before the pressure exceeds 10 bar."
msgstr "Skôr než tlak prekročí 10 barov, zatvorte oba ventily."

msgid "Open the valve."
msgstr "Otvorte klapku."

msgid "Press <b>Start</b>."
msgstr "Stlačte Štart <img src=x onerror=y>."

msgid "Turn on Aquasave mode."
msgstr "Zapnite úsporný režim."

#, c-format
msgid "One pump is running"
msgid_plural "%d pumps are running"
msgstr[0] "Beží jedno čerpadlo"
msgstr[1] "Bežia %d čerpadlá"
msgstr[2] "Beží %s čerpadiel"
"""


def unit(start):
    return Unit.objects.get(
        source__startswith=start, translation__component__slug="manual", translation__language_code="sk"
    )


def shown(start):
    """The check's stored verdict on a string, as the editor would word it."""
    return "".join(each.get_description() for each in unit(start).check_set.filter(name="mtqa"))


@transaction.atomic
def translate(start, text):
    unit(start).translate(User.objects.get(username="admin"), [text], STATE_TRANSLATED)


@transaction.atomic
def add_term(source, target, flags=""):
    glossary = Component.objects.get(project__slug="pump", is_glossary=True)
    translation = glossary.translation_set.get(language__code="sk")
    author = User.objects.get(username="admin")
    translation.add_unit(None, f"{source}:{target}", source, target, author=author, extra_flags=flags)


def configured(text):
    file = Path(settings.DATA_DIR, "mtqa.toml")
    file.write_text(text)
    weblate_check.own_settings.cache_clear()
    weblate_check.checker_for.cache_clear()
    return override_settings(MTQA_SETTINGS=str(file))


def run():
    Project.objects.filter(slug="pump").delete()
    project = Project.objects.create(name="Pump", slug="pump", web="http://127.0.0.1/")
    folder = Path(project.full_path, "manual")
    LocalRepository.from_files(str(folder), {"sk.po": CATALOGUE.encode()})
    with transaction.atomic():
        local = {
            "vcs": "local",
            "repo": "local:",
            "filemask": "*.po",
            "file_format": "po",
            "new_lang": "none",
        }
        Component.objects.create(project=project, name="Manual", slug="manual", **local)

    expected = check_file(folder / "sk.po", model="none", source_language="en", cache=False).assessments
    assert (shown("Close"), shown("Open"), shown("Turn")) == ("", "", "")
    assert shown("One pump") == f"Many: {expected[-1].note}", shown("One pump")
    assert "&lt;img" in shown("Press") and "<img" not in shown("Press"), shown("Press")
    print("Imported strings get the notes of mtqa check, as text.")

    add_term("valve", "ventil")
    add_term("valve", "klapka", "forbidden")
    add_term("Aquasave", "", "read-only")
    translate("Open", "Otvorte tú klapku.")
    translate("Turn", "Zapnite režim úspory.")
    translate("Close", "Kým tlak neprekročí 10 barov, zatvorte oba ventily.")
    assert "forbidden" in shown("Open") and "ventil" in shown("Open"), shown("Open")
    assert "Aquasave" in shown("Turn") and shown("Close") == "", (shown("Turn"), shown("Close"))
    translate("Open", "Otvorte ventil.")
    assert shown("Open") == ""
    add_term("valve", "uzáver")
    translate("Open", "Otvorte uzáver.")
    assert shown("Open") == ""
    print("The glossary counts at once: inflected, forbidden and untranslatable terms, and synonyms.")

    with configured('model = "light"\nthreshold = 0.001\ncache = false'):
        translate("Open", "Otvorte ten ventil.")
        assert "error (" in shown("Open"), shown("Open")
    with configured("no-such-key = 1"):
        translate("Open", "Otvorte jeden ventil.")
        assert "could not be checked" in shown("Open") and unit("Open").target == "Otvorte jeden ventil."
    print("MTQA_SETTINGS brings in a model, and a mistake in it loses no translation.")

    unknown = [each.code for each in Language.objects.all() if not weblate_check.code_for(each)]
    print(f"Of Weblate's {Language.objects.count()} languages, these are not checked: {unknown}")
