"""Set phrases, and the plain words that mean the same in a rule."""

from core.language.words import Rewrites

UP_TO_A_CONDITION = (
    r"(?:(?!\b(?:unless|except|but|only|if|when|after|before|on|in|for"
    r"|never|no|don't|max|lekin|sirf|kabhi)\b)[^,.;:\d])*"
)
_ONE = "(?:1|one|ek)"
_NUMBER = r"(?:\d+(?:\.\d+)?|two|three|four|five)"
_TO = r"\s*r?(?::|/|-?\s*(?:is\s*)?to\s*-?|\bfor\b)\s*"
ORDINALS = ("second", "third", "fourth", "fifth", "sixth")
IN_ANY_RULE: Rewrites = {
    r"\b(?:no|without(?: any)?) (?:exceptions?|excuses?|ifs (?:or|and|no) buts"
    r"|arguments?|negotiation|debate|fail)\b(?! (?:for|in|on) (?!any))": "",
    r"\b(?:full stop|non.?negotiable|end of (?:story|discussion)|at (?:any|all) costs?|for any reason|in any case"
    r"|under any circumstances?|kisi bhi (?:haal|halat|haalat|keemat|surat) (?:me|mein|pe|par)|(?:bhool|bhul) ?kar bhi"
    r"|galti se bhi|baat khatam|new rule|naya (?:rule|niyam)|(?:rule )?number one|rule (?:no\.? ?|#)?\d(?=:)"
    r"|no.?brainer)(?!\w)": "",
    r"\b(?:for good|starting (?:today|now)|(?:from|as of) today(?: onwards?| on)?|today onwards?|aaj se|aaj ke baad"
    r"|ab se|aage se|going forward)\b": "from now",
    r"\b(?:just|only|sirf|bas) (?:for )?(?:today|aaj)\b|\btoday only\b": "today",
    r"\b(?:zyada se zyada|adhik se adhik)\b": "max",
}  # fmt: skip
IN_A_CAP: Rewrites = IN_ANY_RULE | {
    r"\b(?:in|on|any|at|into) one (?=(?:short |long )?(?:trade|position|stock|name|time|go))": "in single ",
    r"\bek (?=(?:trade|position|stock) (?:me|mein|pe|par)|baar|saath|sath|time)": "single ",
    r"\bfor the day\b": "today",
    r"\b(?:if|when) (?:the|my) stop (?:hits|is hit|gets hit)\b": "",
    r"\bwhen (?=(?:shorting|buying|trading)\b)": "for ",
    r"\b(don't|not|never) open\b": r"\1 take",
    r"^(?:ok|okay)\b,?": "",
}
# A remark on why, at the end of a clause.
PURPOSE = (
    r"\b(?:just |only )?(?:to (?:cool|calm|reset|clear my|recover|let (?:me|my)"
    r"|avoid (?:revenge|tilt|overtrading|being|getting|taking)|stop (?:revenge|overtrading)|save (?:a|the) trade)"
    rf"|hoping|in the hope|out of (?:fear|panic|boredom|hope|greed|impatience)|(?<=just )because)\b{UP_TO_A_CONDITION}"
    r"|\b(?:darr?|ghabra|ghabrahat|umeed|ummeed|hope|panic|lalach) (?:ke|kar|se|me|mein)\b"
)
# Rewritten before a sentence is cut into words, as they hold or look like numbers, or cross a clause's end.
IN_DISCIPLINE: Rewrites = IN_ANY_RULE | {
    PURPOSE: "",
    r"\brisk(?:ing)? (?:1|one) to (?:make|gain|earn) ": "ratio ",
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
    r"\b(i|to|never|don't|not) loose\b": r"\1 lose",
    r"\b(?:warn|alert|flag|catch|stop) me (?:if|when|whenever) i (?:ever )?(?:try|am about|want|start) to\b": "never",
    r"\?\s*(?=(?:never|no|not|nope|nahi|kabhi|bilkul|skip|pass|then|take|stop|done|sit|shut|stay|wait)\b)": " then ",
    r"\b(?:no matter (?:what|how)|however (?:good|tempting|strong)|whatever|come what may|regardless|chahe|chaahe|bhale"
    rf"|(?:not )?even (?:if|when|by|for|once)|not even)\b{UP_TO_A_CONDITION}": "",
    r"\bunder no circumstances?\b|\bno way\b|\boff.limits\b|\boff the table\b|\bno.no\b|\bno.go\b": "never",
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
IDIOMS: Rewrites = {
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
