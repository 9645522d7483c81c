import pytest

from mtqa_plugin.language.codes import best_matches, name_of, primary, recognise, same_language
from mtqa_plugin.language.lemmas import has_lemmas, is_known, lemma
from mtqa_plugin.language.words import count_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't e-mail 3,5 kg.", ["Don't", "e", "mail", "3,5", "kg"]),
        ("'ven\u00adtil' z\u030caba ❤️", ["ven\u00adtil", "z\u030caba"]),
        ("USBケーブルを接続する", ["USB", "ケーブル", "を", "接", "続", "する"]),
        ("밸브를 여십시오", ["밸브를", "여십시오"]),
        ("वाल्व खोलें", ["वाल्व", "खोलें"]),
    ],
)
def test_words_keep_their_places(text, expected):
    found = words(text)
    assert [word.text for word in found] == expected
    assert all(text[word.start : word.end] == word.text for word in found)


def test_word_counts_are_comparable_across_scripts():
    assert count_words("Please open the safety valve") == 5
    assert count_words("请打开安全阀门") == 5
    assert 3 <= count_words("กรุณาเปิดวาล์วนิรภัย") <= 6
    assert count_words("") == 0


def test_lemmas():
    assert [lemma(word, "sk-SK") for word in ("klapiek", "Ventilov", "VENTILY")] == [
        "klapka",
        "ventil",
        "ventil",
    ]
    assert lemma("밸브를", "ko") == "밸브를"
    assert lemma("", "sk") == ""
    assert is_known("klapiek", "sk")
    assert not is_known("klapiekk", "sk")
    assert has_lemmas("hr")
    assert not has_lemmas("ja")


@pytest.mark.parametrize("code", ["sk", "SK_sk", "slk", "slo", "Slovak", " sk-SK ", "sk_SK.UTF-8"])
def test_primary(code):
    assert primary(code) == "sk"


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("English_United_States", "en-US"),
        ("Slovak (Slovakia)", "sk-SK"),
        ("Slovenčina", "sk"),
        ("Chinese (Traditional)", "zh-Hant"),
        ("Term [de-AT]", "de-AT"),
        ("EN-GB", "en-GB"),
        ("Notes", None),
        ("pos", None),
        ("English_Def", None),
        ("en_comment", None),
    ],
)
def test_headings_that_name_a_language(label, code):
    assert recognise(label) == code


def test_matching_codes():
    assert not same_language("sk", "cs")
    assert best_matches("en-US", ["en-GB", "en_us", "de"]) == ["en_us"]
    assert best_matches("en", ["en-GB", "en-US"]) == ["en-GB", "en-US"]
    assert best_matches("pt-BR", ["pt-PT", "pt"]) == ["pt"]
    assert best_matches("zh-Hant", ["zh-CN", "zh-TW"]) == ["zh-TW"]
    assert name_of("cs-CZ") == "Czech"
