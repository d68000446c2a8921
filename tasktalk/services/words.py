"""Reduces text in any of the three languages to the words that tell it apart."""

import hashlib
import re
import unicodedata

_URDU_FORMS = str.maketrans("يىكهةۃۀ۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "ییکہہہہ" + "0123456789" * 2)
_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640\u200c-\u200f'’`]")
_WORD = re.compile(r"\d+(?:[.,:/]\d+)+|[^\W_]+[+#]*")


def fold(text: str) -> str:
    """Without case, accents or apostrophes, and with one form of each Urdu letter."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_URDU_FORMS)


def one_form(text: str) -> str:
    """With the Urdu form of each letter and digit that Arabic keyboards type differently."""
    return text.translate(_URDU_FORMS)


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


ARTICLES = vocabulary("a an the my some")
GLUE = ARTICLES | vocabulary("""
    our your his her their this that these those to for of on in at with about from by and up out
    off is are was i me we it please regarding re
    ka ki ke k ko se me mein main par pe aur liye lie baare bare mera meri mere apna apni apne hai
    he wala wali wale vala vali vale karna karne karni krna krne
    کا کی کے کو سے میں پر اور لیے لئے بارے میرا میری میرے اپنا اپنی اپنے ہے والا والی والے
    کرنا کرنے کرنی
""")
PLACEHOLDERS = vocabulary("""
    task tasks todo item items one ones thing things stuff reminder reminders entry entries alert
    alerts notification notifications line kaam cheez cheezein cheezen
    کام چیز چیزیں چیزوں آئٹم آئٹمز اشیاء ٹاسک ریمائنڈر لائن
""")

_PAST_FORMS = dict(
    pair.split(":")
    for pair in """
    bought:buy paid:pay got:get gotten:get took:take taken:take gave:give given:give sent:send
    made:make did:do done:do went:go gone:go wrote:write written:write rang:ring rung:ring fed:feed
    met:meet ran:run saw:see seen:see spoke:speak told:tell found:find brought:bring swept:sweep
    hung:hang built:build sold:sell ate:eat drank:drink threw:throw drove:drive left:leave
    dug:dig froze:freeze taught:teach chose:choose drew:draw swam:swim lent:lend children:child
    lene:lena leni:lena dene:dena deni:dena
    """.split()  # noqa: SIM905
)
_SHORT = "[^aeiou]+[aeiou][^aeiouwxy]"
_ENDINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^s])s$", ""),
        (rf"^({_SHORT})(ing|ed)$", r"\1e"),  # taped is tape, and tapped is tap
        (r"(?<=...)(ing|(?<!e)ed)$", ""),
        (r"(?<=...)n[ai]$", "ne"),  # bharna, bharni, bharne
        (rf"^(?!{_SHORT}e$)(.{{3,}})e$", r"\1"),
        (r"(?<=..)([a-z])\1$", r"\1"),
        (r"(?<=..)(وں|یں|[اےیہ])$", ""),
    )
)


def stem(word: str) -> str:
    word = _PAST_FORMS.get(word, word)
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word


def telling_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if word not in GLUE and word not in PLACEHOLDERS] or words


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in telling_words(text)]


def title_hash(title: str) -> str:
    """Equal for titles that differ only in case, punctuation or articles."""
    words = words_of(title)
    key = " ".join([word for word in words[:-1] if word not in ARTICLES] + words[-1:]) or title
    return hashlib.blake2b(key.encode(), digest_size=12).hexdigest()
