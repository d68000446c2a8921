"""The bot's own messages and button labels."""

from tasktalk.api import Language

_PHRASES: dict[Language, dict[str, str]] = {
    "en": {
        "yes": "Yes",
        "no": "No",
        "done": "Done",
        "snooze": "Snooze 10 min",
        "stranger": "This is a private assistant. If you have an account, get a code under "
        "Settings in its page, and send it here as: /link CODE",
        "group": "I work only in private chats.",
        "linked": "This chat is linked, and your reminders will come here.",
        "unlinked": "This chat is no longer linked.",
        "help": "Type or say what you need, such as “add milk to my shopping list” or "
        "“what's due today?”. /unlink disconnects this chat.",
        "unreadable": "I can take only text and voice notes.",
        "not_fetched": "I couldn't get that voice note from Telegram. Please send it again.",
    },
    "ur": {
        "yes": "ہاں",
        "no": "نہیں",
        "done": "ہو گیا",
        "snooze": "10 منٹ بعد",
        "stranger": "یہ ایک نجی اسسٹنٹ ہے۔ اگر آپ کا اکاؤنٹ ہے تو اس کے صفحے کی سیٹنگز سے کوڈ لیں "
        "اور یہاں یوں بھیجیں:\n/link CODE",
        "group": "میں صرف نجی چیٹ میں کام کرتا ہوں۔",
        "linked": "یہ چیٹ جڑ گئی ہے، اور آپ کی یاد دہانیاں یہیں آئیں گی۔",
        "unlinked": "یہ چیٹ اب جڑی ہوئی نہیں ہے۔",
        "help": "جو چاہیے لکھیں، مثلاً ”آج کیا کرنا ہے؟“۔ اس چیٹ کو الگ کرنے کے لیے:\n/unlink",
        "unreadable": "میں صرف تحریر اور وائس نوٹ لے سکتا ہوں۔",
        "not_fetched": "یہ وائس نوٹ ٹیلیگرام سے نہیں مل سکا۔ دوبارہ بھیجیں۔",
    },
    "roman_ur": {
        "yes": "Haan",
        "no": "Nahi",
        "done": "Ho gaya",
        "snooze": "10 minute baad",
        "stranger": "Yeh ek private assistant hai. Agar aap ka account hai to is ke page ki "
        "Settings se code lein aur yahan yun bhejein: /link CODE",
        "group": "Main sirf private chat mein kaam karta hoon.",
        "linked": "Yeh chat jur gayi hai, aur aap ke reminders yahin aayenge.",
        "unlinked": "Yeh chat ab juri hui nahi hai.",
        "help": "Jo chahiye likhein, maslan “aaj kya karna hai?”. /unlink se yeh chat alag hogi.",
        "unreadable": "Main sirf text aur voice note le sakta hoon.",
        "not_fetched": "Yeh voice note Telegram se nahi mil saka. Dobara bhejein.",
    },
}


def phrase(key: str, language: Language) -> str:
    return _PHRASES[language][key]
