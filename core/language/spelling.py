"""One spelling for each word, whoever reads it: shorthand, Devanagari and slips of the finger."""

import difflib
import re
import unicodedata
from collections.abc import Collection

# Each word, and the other ways in which it is written.
OTHER_SPELLINGS = {
    "2": "दो", "%": "प्रतिशत", "₹": "रुपये", "aaj": "आज", "above": "abv", "after": "aftr",
    "average": "avarage avrage avrg एवरेज", "averaging": "avging", "baad": "बाद", "badhana": "बढ़ाना",
    "badhao": "बढ़ाओ", "band": "बंद", "bank": "बैंक", "before": "bfr", "below": "blw", "bhi": "भी", "chahiye": "चाहिए",
    "char": "चार", "chutti": "छुट्टी", "das": "दस", "din": "दिन", "doesn't": "doesnt", "don't": "dnt dont",
    "door": "dur दूर", "ek": "एक", "ghata": "ghaata घाटा", "ghate": "ghaate घाटे", "hafte": "हफ्ते हफ़्ते", "hai": "है",
    "hain": "हैं", "har": "हर", "hazar": "हजार हज़ार", "hi": "ही", "ho": "हो", "hona": "होना", "hone": "होने",
    "hua": "हुआ", "i'm": "im", "i've": "ive", "isn't": "isnt", "jaye": "जाए", "ka": "का", "kabhi": "कभी", "kam": "कम",
    "karna": "करना", "karne": "करने", "karo": "करो", "ke": "के", "khiskana": "खिसकाना", "ki": "की", "ko": "को",
    "koi": "कोई", "lakh": "लाख", "last": "lst", "lena": "लेना", "lene": "लेने", "long": "लॉन्ग", "losing": "loosing",
    "loss": "लॉस", "lots": "लॉट", "mahine": "mahinay maheene mhine mahiney महीने", "mat": "मत", "max": "maxx अधिकतम",
    "mein": "mei में", "month": "mth mnth", "nahi": "nahin nhi नहीं", "never": "nevr nvr", "nifty": "निफ्टी",
    "nuksan": "nuksaan nuqsan nuqsaan nukasan नुकसान", "paanch": "पांच पाँच", "par": "पर",
    "peeche": "piche pichhe peechhe पीछे", "pehle": "pahle phle पहले",
    "pichle": "pichhle pichale pichhla picchle pichhli", "position": "पोजीशन", "rakhna": "रखना", "rakhne": "रखने",
    "reliance": "रिलायंस", "result": "रिजल्ट", "results": "नतीजों", "reward": "रिवॉर्ड", "risk": "रिस्क जोखिम",
    "se": "से", "shares": "शेयर", "short": "शॉर्ट", "shouldn't": "shouldnt", "sirf": "सिर्फ", "sl": "स्टॉपलॉस",
    "stop": "स्टॉप", "tak": "तक", "target": "टारगेट", "teen": "तीन", "that's": "thats", "theek": "thik", "to": "तो",
    "tomorrow": "tmrw tmr tomm tmrrw", "trade": "trd ट्रेड", "trades": "trds", "trading": "ट्रेडिंग",
    "upar": "uper ऊपर", "wale": "वाले", "wali": "वाली", "week": "wk सप्ताह", "weekly": "wkly", "weeks": "wks",
    "what": "whats wats wat wht", "when": "whn", "year": "yr", "you": "u", "your": "ur",
    "zyada": "jyada zada jada ziyada ziada zyaada ज़्यादा ज्यादा अधिक",
}  # fmt: skip
USUAL = {
    unicodedata.normalize("NFKC", other): word for word, others in OTHER_SPELLINGS.items() for other in others.split()
}
SHORTEST_MENDED = 5  # letters; a shorter word is too near to others
SHORTEST_WITH_A_WRONG_LETTER = 7  # "loser" is no slip for "lower"
PAST_OR_DOER = ("ed", "er", "ya", "ta", "ti")
NEVER_GUESSED = ("short", "shorts", "long", "longs")  # "shots" are not shorts


def plain(text: str) -> str:
    """In lower case, with each word in its usual spelling and rupees as ₹."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'").replace("≤", "<").replace("≥", ">")
    text = re.sub(r"\b(rs|inr)\b\.?|\brs(?=\d)", "₹", text)
    return re.sub(r"[a-z]+|[\u0900-\u0963]+", lambda word: USUAL.get(word[0], word[0]), text)


def _is_one_slip(word: str, meant: str) -> bool:
    """A letter dropped, added, changed or swapped, and not the first. An ending with a meaning is no slip."""
    if word[0] != meant[0] or abs(len(word) - len(meant)) > 1:
        return False
    if word.endswith(PAST_OR_DOER) and word[-2:] != meant[-2:]:
        return False
    changes = [change for change in difflib.SequenceMatcher(None, word, meant).get_opcodes() if change[0] != "equal"]
    size = sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in changes)
    if size == 1:
        return len(word) != len(meant) or len(word) >= SHORTEST_WITH_A_WRONG_LETTER
    return size == 2 and sorted(word) == sorted(meant)


def mended(word: str, known: Collection[str]) -> str:
    """The one known word that it is a slip for, or else itself."""
    if len(word) < SHORTEST_MENDED or word in known:
        return word
    near = [meant for meant in known if len(meant) >= SHORTEST_MENDED and _is_one_slip(word, meant)]
    return near[0] if len(near) == 1 and near[0] not in NEVER_GUESSED else word
