"""The words that all rules of discipline share. Each constant is a pattern of whole words; # is a number, @ a name."""

import re
from collections.abc import Callable

from core.language import rule_words

# The endings of a Hindi verb that orders or promises. None is a past tense.
ORDERS = "(?:na|ni|ne|o|unga|ungi|oonga|enge|ega|egi|yenge|yega|iye|e|ye)?"

BANNED = (
    "banned|ban|forbidden|forbid|prohibited|prohibit|disallow|disallowed|outlawed|refuse|reject|block|blocked|barred"
    "|avoid|skip|prevent|mana|band|bandh|taboo"
)
NOT = f"{rule_words.NOT}|na|mustn't|doesn't|isn't|aren't|neither|nevr|nvr|nope|nai|naa|wont|cant|none"
NEGATION = f"{NOT}|{BANNED}|quit|resist|zero"
# To stand aside from the market.
HALT = (
    "stop|stops|stopped|halt|halts|halted|pause|paused|done|quit|freeze"
    "|frozen|suspend|suspended|cease|lock|locks|locked"
    "|lockout|shut|shutdown|finished|break|rest|wait|cooldown|timeout|chutti|chhutti|chhuti|aaram|aram|khatam|khatm"
    f"|ruk{ORDERS}|rok{ORDERS}|door|dur|sidelines?|sidelined|bench|benched"
    f"|off|out|away|flat|pass|breather|holiday|blackout|vacation"
)
IF = f"{rule_words.IF}|once|whenever|anytime|jaise|jis|toh|to|tab|where"
MORE = f"{rule_words.MORE}|greater|adhik|north|breach|breaches|crossed|exceeded|breached|crossing"
LESS = f"{rule_words.BELOW}|lower|worse|smaller|kam|neeche|niche|nichey|beneath|sub|poorer"
CEILING = (
    "max|maximum|cap|caps|capped|limit|limits|limited|most|only|upto|sirf|bas|bus|hi|tak|within|ceiling|tops|restrict"
    "|restricted|quota|budget|allowance|ration|just|keval|kewal|seema|enough|kaafi|kafi|allowed|stick|plenty"
)
FLOOR = "min|minimum|least|atleast|floor|better|plus|bare"
ONLY = "only|sirf|bas|hi|tabhi|keval|solely"
TRADE = "trades?|positions?|entry|entries|setups?|orders?|saud[ae]|bets?|deals?"
ENTER = (
    "enter|enters|entering|open|opening|initiate|initiating|start|starting|place|placing|get|getting|step|touch|put"
    f"|putting|new|fresh|naya|naye|nayi|nai|another|ghus{ORDERS}|utar{ORDERS}|ban[a]{ORDERS}|haath|laga{ORDERS}|into"
)
SHARE = "stocks?|shares?|names?|scrips?|counters?|company|companies|company's|stock's|instruments?|something|things?"
DAYS = "days?|sessions?|din|dino|dinon"
LOSS = "loss|losses|nuksan|ghata|ghaata|ghate|ghaate|red|minus|negative|laal"
LOSING = f"{LOSS}|losing|losers?|lose|loses"
SIDE = f"{rule_words.SHORT}|{rule_words.LONG}|{rule_words.BUY}|buys|kharid{ORDERS}|khareed{ORDERS}"
SCOPE = f"@|{SIDE}"

# Words that change no rule's meaning.
FILLER = (
    f"{rule_words.FILLER}|{rule_words.TODAY}|{SIDE}|{TRADE}|i've|i'd|we'll|it's|that's|there's|there|shall|would"
    "|want|wanna|gonna|need|needs|have|has|get|gets|got|as|this|them|those|these|their|which|whose|been|being|does"
    "|doing|goes|takes|taken|made|making|means|mean|stays?|remains?|keeps|kept|so|absolutely|totally|completely"
    "|entirely|simply|definitely|strict|hard|firm|golden|simple|personal|basic|rules|policy|note|self|reminder"
    "|remind|promise|swear|commit|discipline|mandatory|compulsory|enforce|ensure|sure|henceforth|forward|whatsoever"
    "|all|every|each|own|kind|sort|permitted|okay|ok|look|listen|man|some|something|thing|puts?|putting|gives?"
    "|giving|given|gave|lets|letting|allowing|allows|permit|supposed|ought|intend|vow|pledge|decide|follow|forces?"
    "|impose|apply|requires?|required|happens?|comes?|turns?|becomes?|sets|setting|keeping|staying|what|way|point"
    "|single|such|both|yourself|itself|truly|surely|certainly|flatly|firmly|forever|permanently|automatically"
    "|immediately|straight|right|outright|plain|clearly|ours|stuff|business|habit|practice|principle|commandment"
    "|resolution|motto|mantra|iron|cardinal|app|system|trademind|dear|yes|yeah|alright|well|anyway|guys|re|abe|na|hi"
    "|bas|tum|tu|aap|maine|mujhse|khud|ise|isme|iska|iske|ispe|uspe|unko|unme|jitna|utna|aisa|aise|kaisa|kaise"
    "|matlab|seedha|sidha|sakht|sakhti|koshish|zaroor|jarur|padega|hoon|raha|rahi|hue|jaye|jaaye|karke|lete|karu|lu"
    f"|khol{ORDERS}|bana{ORDERS}|baith{ORDERS}|daal{ORDERS}|dekh{ORDERS}|soch{ORDERS}|maar{ORDERS}|utha{ORDERS}|try"
    "|trying|attempt|tempted|temptation|urge|literally|already|anywhere|gotta|you're|they|they're|ones|still|yet"
    "|even|instead|rather|sab|saare|jo|hoti|hota|hote|wahan|trade's|position's|swing|also|and|aur|main|mai|mujhko"
    "|hum|hume|hu|hun|h|kisi|kuch|kuchh|ye|yeh|wo|woh|us|uska|uske|uski|usko|use|usse|usme|usmein|isko|wala|wale"
    "|wali|waala|waale|waali|niyam|pakka|ekdum|dekho|suno|yaad|har|hone|hogi|honge|mei|men|pr|k|kr|krna|chaiye"
    f"|chahie|zaroori|kar{ORDERS}|le{ORDERS}|de{ORDERS}|rakh{ORDERS}|rah{ORDERS}|reh{ORDERS}|ja{ORDERS}|jaa{ORDERS}"
    "|lungi|dunga|dungi"
)

# Rewritten before a sentence is cut into words, as they hold or look like numbers, or cross a clause's end.
UP_TO_A_CONDITION = (
    r"(?:(?!\b(?:unless|except|but|only|if|when|after|before|on|in|for"
    r"|never|no|don't|max|lekin|sirf|kabhi)\b)[^,.;:\d])*"
)
_ONE = "(?:1|one|ek)"
_NUMBER = r"(?:\d+(?:\.\d+)?|two|three|four|five)"
_TO = r"\s*r?(?::|/|-?\s*(?:is\s*)?to\s*-?|\bfor\b)\s*"
_HINDI_UNIT = r"(?:hi |se |trading |naye )?(?:din|hafte|ha[zj]aa?r|lakh|guna)\b"
ORDINALS = ("second", "third", "fourth", "fifth", "sixth")
SPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\brisk(?:ing)? (?:1|one) to (?:make|gain|earn) ": "ratio ",
    r"\b(one|two|three) and a half\b": lambda said: {"one": "1.5", "two": "2.5", "three": "3.5"}[said[1]],
    r"\bhalf an? (?=percent|lakh)": "0.5 ",
    r"\b(?:a )?couple(?: of)?\b": "2",
    r"\ba (?=lakh|thousand|percent)": "1 ",
    rf"(?<!kar )(?<!le )\bdo (?={_HINDI_UNIT}|percent|%|se zyada|hi trade)": "2 ",
    r"\b(max|maximum|sirf|bas|me|mein|roz|zyada) do (?=trade|entr)": r"\1 2 ",
    r"\b(?:twice|double(?! down| up)|d[uo]g(?:u)?n[ai])\b": "2 times",
    r"\b(?:thrice|triple|tigun[ai])\b": "3 times",
    rf"(?<![\w.]){_ONE}{_TO}({_NUMBER})": r"inverse ratio \1 ",
    rf"({_NUMBER}){_TO}{_ONE}(?![\d]|\.\d)r?\b": r"ratio \1 ",
    r"\br\s*[:/&-]\s*r\b|\brrr\b": "rr",
    r"\b(risk|reward) (?:and|aur) (risk|reward)\b": r"\1 \2",
    r"\bs[./]l\b\.?": "sl",
    r"\bp\s*[&/n]\s*l\b": "pnl",
    r"\bf\s*&\s*o\b": "futures",
    r"/\s*(?=day|week|month|session)": " per ",
    r"(?<![\w%])[-\u2212](?=\s?(?:₹|rs\.?)?\d)(?! )|(?<=₹)-": " minus ",
    r"(?<=[\dr ])\+": " plus ",
    r"\bnifty 50[ -]?(?=dma|sma|day)": "nifty its 50 ",
    r"\bq[1-4]?\b": "quarterly",
    r"\bb4\b": "before",
    r"\b(i|to|never|don'?t|not) loose\b": r"\1 lose",
    r"\b(?:warn|alert|flag|catch|stop) me (?:if|when|whenever) i (?:ever )?(?:try|am about|want|start) to\b": "never",
    r"\?\s*(?=(?:never|no|not|nope|nahi|kabhi|bilkul|skip|pass|then|take|stop|done|sit|shut|stay|wait)\b)": " then ",
    r"\b(?:no|without(?: any)?) (?:exceptions?|excuses?|ifs (?:or|and|no) buts"
    r"|arguments?|negotiation|debate|fail)\b": "",
    r"\b(?:no matter (?:what|how)|however (?:good|tempting|strong)|whatever|come what may|regardless|chahe|chaahe|bhale"
    rf"|(?:not )?even (?:if|when|by|for|once)|not even)\b{UP_TO_A_CONDITION}": "",
    r"\b(?:full stop|non.?negotiable|end of (?:story|discussion)|at (?:any|all) costs?|for any reason|in any case"
    r"|under any circumstances?|kisi bhi (?:haal|halat|haalat|keemat|surat) (?:me|mein|pe|par)|(?:bhool|bhul) ?kar bhi"
    r"|galti se bhi|baat khatam|for good|starting (?:today|now)|(?:from|as of) today(?: onwards?| on)?|aaj se"
    r"|aaj ke baad|ab se|aage se|going forward|new rule|naya (?:rule|niyam)"
    r"|(?:rule )?number one|rule (?:no\.? ?|#)?\d(?=:)"
    r"|no.?brainer)(?!\w)": "",
    r"\bunder no circumstances?\b|\bno way\b|\boff.limits\b|\boff the table\b|\bno.no\b|\bno.go\b": "never",
    r"\b(?:just|only|sirf|bas) (?:for )?(?:today|aaj)\b|\btoday only\b": "today",
    r"\b(?:zyada se zyada|adhik se adhik)\b": "max",
    r"\b(?:kam se kam|kamse kam|kam-se-kam)\b": "minimum",
    r"\b(?:that'?s (?:it|all)|(?:and )?no more(?=\W*$)|not (?:one|a single one) more)": " tops ",
    r"\b(?:ek|one|1) (?=(?:hi |bhi |single |trading |calendar )?(?:din|haft[ae]|mahin[ae]|day|week|month) "
    r"(?:me|mein|mai|ke andar|k[aei] (?:max|loss|nuk|limit)))": "single ",
    r"\b(in|on|any|per|within) (?:one|1) (?=(?:single |trading "
    r"|calendar )?(?:day|session|week|month)\b(?! of| before))": r"\1 a ",
    r"\b(?:ek|one|1) (?=(?:bhi )?(?:loss|losing|nuksa+n|baar|bar)\b)": "a ",
    r"\b(losing|winning|next|new|another|red|bad|that|the|original) one\b": r"\1 trade",
    r"\bone.way\b|\bon the way(?= down)|\bthrow(?:ing)? good money after bad\b": "",
    r"\b(?:for every rupee i risk|per rupee risked)\b": "ratio",
    r"\b([2-9]) ?: ?([245])\b": lambda said: f"ratio {max(map(int, said.groups())) / min(map(int, said.groups())):g}",
    r"\b(?:no|never(?: take)? an?) (second|third|fourth|fifth|sixth)(?= trade| entry)": lambda said: (
        f"max {ORDINALS.index(said[1]) + 1}"
    ),
    r"\bafter (?:my|the) (second|third|fourth|fifth|sixth)(?= trade| entry)": lambda said: (
        f"after {ORDINALS.index(said[1]) + 2}"
    ),
    r"\b(?:three|3|few).day (?=run|rally|move|spike)": "",
    r"\bahead of (?:time|schedule)\b": "early",
    r"\b(?:shrinks?|dips?|declines?|sinks?|slips?|erodes?)(?= by| \d| more)": "drops",
    r"\b(?:posts|declares?|announces?|releases) (?=(?:its |their )?(?:results|earnings|numbers))": "reports ",
    r"\b(?:second|another|fresh|new) entry (?=in a \w+ (?:where|that|i))": "adding ",
    r"=(?<![<>]=)": " means ",
    r"\bi'?m done (?=\w+ing\b)(?!trading)": "never ",
    r"\b(?:about|going|due|set) to (?:report|announce)(?: results| earnings)?": "before results",
    r"\b(?:taking|take) a hit\b": "a loss",
    r"\b(?:give|gives|giving) back\b|\bcosts? me\b|\bhit to\b": "lose",
    r"\bor nothing\b": "minimum",
    r"\bshort of\b": "below",
    r"\b(?:as|so) long as\b": "only when",
    r"\bno longer(?! than)\b": "never",
    r"\b(cut\w*) ((?:a |my |the |any )?(?:trades?|positions?|it)) short\b": r"\1 \2 early",
}  # fmt: skip
# Rewritten in each clause's words.
IDIOMS = {
    r"stop loss(?:es)?|stoploss(?:es)?|sls": "sl",
    r"(?<!no )(?<!my )(?<!the )(?<!a )stop (?!trading|taking|opening"
    r"|entering|placing|during|following|\w*thing)(\w+ing)": r"never \1",
    r"(?:stop|keep) (?:me|myself)(?: from)?(?= (?!at|to|out|off|under|within|after|once|when|if|for|on)\S+)": "never",
    r"(?:done|finished|through) with": "never",
    r"(?:stay|steer|keep) clear(?: of)?|(?:stay|keep)(?: me)? (?:away from|out of)|hands off": "avoid",
    r"call it (?:a|quits for the) (day|week|month)": r"stop for the \1",
    r"call it quits|pull the plug|pack (?:it )?(?:up|in)|log(?:ging)? (?:off|out)|sit on my hands|down tools|game over"
    r"|(?:walk|step|stand|back|switch)(?:ing)? (?:away|aside|back|down|off)|shut(?:ting)? (?:it |everything )?down"
    r"|(?:shut|close)(?: down| up)? (?:the |my )?(?:shop|terminal|laptop|screens?|app|desk|platform)|cut me off"
    r"|(?:terminal|laptop|screen|dukaan|dukan|system) bandh?|tools down|wrap (?:it )?up|i'm out": "halt",
    r"cool(?:ing)? ?(?:off|down)(?: period)?|time out": "cooldown",
    r"circuit breaker|kill switch|cut ?off|hard limit|threshold": "limit",
    r"in the hole|under water|out of pocket": "red",
    r"per cent": "percent",
    r"pay(?:ing)? up": "chase",
    r"(?:scale|scaling) (?:into|in|up)|top(?:ping)? up|load(?:ing)? up": "add",
    r"(day|week|month|session)(?: is|'s) over|(day|week|month) ends (?=for me|at|when|once|if)": r"\1\2 halt",
    r"let it go|leave it(?: alone)?|jaane do|jane do": "skip",
    r"(?:run|running|go|going) after": "chase",
    r"(?:chicken|jump|wriggle|pull)(?:ing)? out": "exit",
    r"r multiple": "rr",
    r"draw down|dd": "drawdown",
}  # fmt: skip
