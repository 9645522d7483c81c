"""Each case is a term, a text, and whether the text has the term. The sentences are model-written."""

from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.checks.terms import check_terms
from mtqa_plugin.language.facts import described_languages
from mtqa_plugin.segment import Segment, Tag
from mtqa_plugin.terms import Termbase
from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.morphology import morphology
from mtqa_plugin.terms.text import TermText, plain_forms

PRESENT = [
    ("sk", "ventil", "Skontrolujte stav ventilov."),
    ("sk", "klapka", "poloha oboch klapiek"),
    ("sk", "doplnok", "bez doplnku"),
    ("sk", "max. tlak", "pri max. tlaku"),
    ("sk", "tesnenie", "na tesnení"),
    ("sk", "servoklapka", "poloha servoklapiek"),
    ("sk", "flexokrúžok", "s flexokrúžkami"),
    ("sk", "sledovacie prvky", "bez sledovacích prvkov"),
    ("sk", "hlavný ventil", "Zatvorte hlavné ventily."),
    ("sk", "poistný ventil", "s poistnými ventilmi"),
    ("sk", "poistný ventil", "ventil poistný"),
    ("sk", "poistný ventil", "poistného tlakového ventilu"),
    ("sk", "prihlásiť sa", "Teraz sa znova prihláste."),
    ("sk", "povoliť", "Nepovolil prístup."),
    ("sk", "ventil", "Otvoriť ven&til"),
    ("sk", "ventil", "Otvoriť &ventil"),
    ("sk", "ventil", "Otvoriť ve_ntil"),
    ("sk", "ventil", "Otvoriť ven~til"),
    ("sk", "ventil", "Otvoriť ven\u00adtil"),
    ("sk", "ventil", "OTVORTE VENTILY"),
    ("sk", "ventil", r"Pozor:\nVentil"),
    ("sk", "čerpadlo", normalize("NFD", "dve čerpadlá")),
    ("sk", normalize("NFD", "čerpadlo"), "dve čerpadlá"),
    ("sk", "e‑mailová maska", "s emailovou maskou"),
    ("sk", "email", "v e-maile"),
    ("sk", "klap*", "s klapôčkami"),
    ("cs", "zpětná klapka", "na zpětné klapce"),
    ("pl", "zawór bezpieczeństwa", "w zaworze bezpieczeństwa"),
    ("hr", "sigurnosni ventil", "sa sigurnosnim ventilima"),
    ("ru", "обратный клапан", "с обратными клапанами"),
    ("ru", "учёный", "группа ученых"),
    ("de", "Ventil", "mit den Ventilen"),
    ("de", "Ventil", "die Sicherheitsventile"),
    ("de", "Dichtungsring", "mit zwei Dichtungsringen"),
    ("de", "einschalten", "Schalten Sie die Pumpe ein."),
    ("de", "einschalten", "um die Pumpe einzuschalten"),
    ("de", "einschalten", "Die Pumpe ist eingeschaltet."),
    ("nl", "klep", "de veiligheidskleppen"),
    ("nl", "uitschakelen", "Schakel de pomp uit."),
    ("fi", "venttiili", "varoventtiilissä"),
    ("fi", "pumppu", "pumpun kansi"),
    ("lv", "uzgrieznis", "uzgriežņa virsma"),
    ("fr", "écrou", "Serrez l’écrou."),
    ("fr", "canal principal", "les canaux principaux"),
    ("es", "válvula de seguridad", "las válvulas de seguridad"),
    ("tr", "işlem", "İşlemleri durdurun"),
    ("tr", "ılık su", "ILIK SUYU BOŞALTIN"),
    ("tr", "Isı", "ısıyı ölçün"),
    ("hu", "szivattyú", "a szivattyúinkkal"),
    ("hu", "lámpa", "a lámpáiból"),
    ("hu", "bokor", "a bokrokban"),
    ("hi", "फ़ाइल", "फ़ाइलों को हटाएँ"),
    ("hi", "खिड़की", "खिड़कियाँ बंद करें"),
    ("hi", "डिब्बा", "डिब्बे में"),
    ("he", "משאבה", "וכשהמשאבות פועלות"),
    ("he", "מסך", "במסכים"),
    ("he", "מסך", "התאמה ל&מסך"),
    ("hi", "पंप", "पंप्स"),
    ("fa", "نمایه", "نمایهٔ جدید"),
    ("he", "סיסמה", "הזינו את סיסמתכם"),
    ("he", "שסתום בטיחות", "לשסתום הבטיחות"),
    ("he", "קובץ", "הַקּוֹבֶץ"),
    ("ar", "مضخة", "وبالمضخات"),
    ("ar", "مضخة", "أوقف مضختك"),
    ("ar", "صمام الأمان", "لصمام أمان"),
    ("ar", "إعداد", "الاعدادات"),
    ("ar", "ملف", "للملفّ"),
    ("fa", "پرونده", "پرونده\u200cهایتان"),
    ("ro", "setări de rețea", "setări de reţea"),
    ("en", "battery", "both batteries"),
    ("en", "valve", "the valve's seat"),
    ("en", "trackers", "a tracker"),
    ("en", "home page", "your homepage"),
    ("en", "turn off", "Turn the pump off."),
    ("en", "C++", "written in C++."),
    ("ko", "밸브", "밸브를 여십시오"),
    ("ko", "밸브", "밸브들에서는"),
    ("ko", "안전 밸브", "안전밸브가 열립니다"),
    ("ko", "안전밸브", "안전 밸브가 열립니다"),
    ("ko", "연결하다", "케이블을 연결합니다"),
    ("ko", "세기", "8세기에"),
    ("ko", "Firefox", "Firefox를 여세요"),
    ("ja", "バルブ", "安全バルブを開く"),
    ("ja", "バルブ", "ﾊﾞﾙﾌﾞを開く"),
    ("ja", "サーバー", "サーバに接続"),
    ("ja", "接続する", "ケーブルを接続します"),
    ("ja", "弁", "弁を開く"),
    ("zh", "安全阀", "请打开安全阀。"),
    ("zh", "USB 接口", "连接到USB接口上"),
    ("th", "วาล์ว", "กรุณาเปิดวาล์วนิรภัย"),
    ("xx", "flumbo", "two flumbos"),
]
# Good enough as a translation, though too loose to raise an alarm on.
ACCEPTED = [
    ("sk", "zámok", "bez zámku"),
    ("sk", "poistný ventil", "poistný a spätný ventil"),
    ("sk", "povoliť", "Prístup je povolený."),
    ("sk", "zapnúť", "po zapnutí"),
    ("sk", "importovať", "Naimportujte záložky."),
    ("sk", "prezident", "jeden z prezidentov"),
    ("de", "Ventil", "der Ventildeckel"),
    ("de", "Schraube", "die Schraubverbindung"),
    ("de", "Bremsbelag", "Brems- und Kupplungsbeläge"),
    ("de", "axiale Spannung", "die Axialspannung"),
    ("nl", "klep", "het kleppendeksel"),
    ("fi", "venttiili", "venttiilikoppa"),
    ("hu", "kerék", "a kerekeket"),
    ("hu", "jelszó", "a jelszavát"),
    ("ka", "სარქველი", "სარქველებისთვის"),
    ("ta", "கோப்பு", "கோப்புகளை"),
    ("ko", "밸브", "안전밸브를"),
    ("ko", "섬", "홍콩섬을"),
    ("zh", "安全设置", "安全的设置"),
]
ABSENT = [
    ("sk", "ventil", "Zapnite ventilátor."),
    ("sk", "ventil", "Zapnite ventiláciu."),
    ("sk", "kryt", "strešná krytina"),
    ("sk", "tlak", "farebná tlač"),
    ("sk", "pás", "frekvenčné pásmo"),
    ("sk", "list", "bočná lišta"),
    ("sk", "škála", "v škole"),
    ("sk", "bezpečný", "nebezpečný stav"),
    ("sk", "zapnúť", "Čerpadlo vypnite."),
    ("sk", "poistný ventil", "poistný krúžok a ventil"),
    ("sk", "poistný ventil", "Krúžok je poistný. Ventil nie."),
    ("sk", "ventil", "pozri https://example.com/ventil a {ventil}"),
    ("de", "Ventil", "der Ventilator"),
    ("de", "Ventil", "die Ventilation"),
    ("de", "Halter", "der Innenlichtschalter"),
    ("de", "Rad", "das Radio zeigt drei Grad"),
    ("de", "einschalten", "Schalten Sie ein Gerät aus."),
    ("nl", "ventiel", "de ventilator"),
    ("tr", "kır", "kir birikti"),
    ("he", "שרת", "שירות לקוחות"),
    ("he", "מסך", "המסמך נשמר"),
    ("ar", "حساب", "أغلق الحاسوب"),
    ("ar", "ملف", "افتح المجلد"),
    ("hi", "कमरा", "कमरबंद"),
    ("en", "setting", "Set the value."),
    ("en", "new", "the news"),
    ("en", "C++", "written in C"),
    ("ko", "사과", "사과문을 올렸다"),
    ("ko", "사과", "사를 만났다"),
    ("ja", "バス", "バスケットを開く"),
    ("ja", "ロック", "ブロックする"),
    ("zh", "安全阀", "注意安全。阀门已开"),
]


def check(source, target, source_term, target_term, **tags):
    termbase = Termbase([Entry((source_term, target_term), Path("terms"), 1)])
    return check_terms(Segment(source, target, source_term.language, target_term.language, **tags), termbase)


def satisfies(language, term, text, tags=()):
    return not check("qqq", text, Term("qqq", "zz"), Term(term, language), target_tags=tags)


def is_demanded(language, term, text):
    return bool(check(text, "x", Term(term, language), Term("qqq", "zz")))


@pytest.mark.parametrize(("language", "term", "text"), PRESENT + ACCEPTED)
def test_a_form_of_the_term_satisfies(language, term, text):
    assert satisfies(language, term, text)


@pytest.mark.parametrize(("language", "term", "text"), PRESENT)
def test_a_form_of_the_term_is_found_in_a_source(language, term, text):
    assert is_demanded(language, term, text)


@pytest.mark.parametrize(("language", "term", "text"), ABSENT)
def test_a_similar_word_is_not_the_term(language, term, text):
    assert not satisfies(language, term, text)
    assert not is_demanded(language, term, text)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("poistný ventil", (Tag(8, "open", "1"), Tag(14, "close", "1"))),
        ("poistný ventil", (Tag(8, "open", "1"), Tag(9, "close", "1"))),
        ("poistný ventil", (Tag(11, "empty", "1"),)),
        ("Pozorpoistnýventil", (Tag(5, "empty", "1"), Tag(12, "empty", "2"))),
    ],
)
def test_inline_tags_neither_join_nor_break_words(text, tags):
    assert satisfies("sk", "poistný ventil", text, tags)


@pytest.mark.parametrize(("allowed", "banned"), [("モニタ", "モニター"), ("モニター", "モニタ")])
def test_a_final_long_vowel_can_be_forbidden_or_required(allowed, banned):
    terms = Term("monitor", "en"), Term(allowed, "ja"), Term(banned, "ja", "forbidden")
    termbase = Termbase([Entry(terms, Path("terms"), 1)])

    def kinds(word):
        segment = Segment("Clean the monitor.", f"{word}を掃除します。", "en", "ja")
        return {finding.kind for finding in check_terms(segment, termbase)}

    assert not kinds(allowed)
    assert "term-forbidden" in kinds(banned)


def test_every_language_file_loads():
    codes = described_languages()
    assert len(codes) > 20
    assert all(morphology(code).paradigms for code in codes)


@given(st.text("abČ é1 -‑’'.,{}<>/@:…İ&²", max_size=30))
def test_the_quick_look_misses_no_word(text):
    quick = plain_forms(text)
    assert quick is None or set(TermText(text, "xx").places) <= set(quick)


@given(st.text(max_size=12), st.text(max_size=30), st.sampled_from(["sk", "de", "ko", "ja", "xx"]))
def test_any_text_gives_places_inside_it(term, text, language):
    for finding in check(f"{text} {term}", text, Term(term, language), Term(f"{term}x", "en")):
        assert 0 <= finding.source_start < finding.source_end <= len(text) + len(term) + 1
