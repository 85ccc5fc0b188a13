"""How traders forbid widening a stop, adding to a loser, holding on and leaving early."""

from collections.abc import Iterator

from core.language.rules.wording import Kind, Wording
from core.language.vocabulary import DAYS, ENTER, IF, LOSING, LOSS, NEGATION, ONLY, ORDERS, SHARE, TRADE
from core.memory.rule_kinds import Limit

STOP = "stops?|sl"
PLAN = "plan|planned|plans|original|originally|initial|initially|decided|intended|scheduled|allotted|fixed|tay|preset"
PLAN += "|predefined|predetermined|agreed|defined|socha|soche|chosen|committed"
GROW = f"badh?a{ORDERS}|barha{ORDERS}|increase|increases|increasing|increased|extend|extends|extending|extended"
MOVE = (
    "move|moves|moving|moved|shift|shifts|shifting|shifted|push|pushing"
    "|pushed|pull|pulling|pulled|drag|dragging|dragged"
    f"|slide|sliding|nudge|adjust|adjusting|adjusted|modify|change|changing|changed|revise|amend|edit|khiska{ORDERS}"
    f"|khisak{ORDERS}|sarka{ORDERS}|hila{ORDERS}|khee?nch{ORDERS}|dhakel{ORDERS}"
)
# "Once I am in": said of any rule on an open trade.
ONCE_IN = (
    f"{IF}|entered|placed|open|opened|live|running|active|existing"
    f"|already|filled|while|mid|midway|during|baar|bar|later"
    f"|laga{ORDERS}|lagaya|diya|liya|lag|gaya|chalte|chalu|beech|bich|afterwards|jo|ongoing|current|just|than"
)
AFTER_ENTRY = (
    r"(?:after|post) (?:i |i've |i'm |it's |it is |the |a )*(?:entry|enter|entered|entering|placing|setting|taking|set"
    r"|placed|in|trade|position|order|fill)|(?:entry|lene|lagane|karne|hone) ke baad"
)

WIDEN = (
    "widen|widens|widening|widened|wider|loosen|loosens|loosening"
    "|loosened|looser|relax|relaxed|relaxing|expand|expanding|stretch"
    f"|stretching|stretched|chauda|chaura|choda|dheela|dhila|dheeli|{GROW}"
)
AWAY = "away|further|farther|back|backwards?|out|outwards?|against|door|peeche|wrong|ulta|ulti"
ROOM = r"(?:more|extra|zyada|aur) (?:\S+ )?(?:room|space|jagah|risk|rope|leeway)|(?:adds?|raises?) (?:\S+ )?risk"
DOWN = "down|downwards?|lower|lowering|lowered|neeche|niche"
UP = "up|upwards?|higher|raise|raising|upar"
TIGHTEN = (
    r"tighten\w*|tighter|tight|trail\w*|closer|nearer|paas|(?:in )?(?:my|the trade's|mere) favou?r|reduce risk"
    r"|towards? (?:the )?(?:entry|price|profit|target)"
)
MAY_TIGHTEN = (
    rf"(?:{ONLY}|can|may|or)(?: \S+){{0,4}} (?:{TIGHTEN})(?: or (?:{TIGHTEN}))?(?: sakta| sakte)?"
    rf"|(?:{TIGHTEN})(?: \S+){{0,3}} (?:{ONLY}|fine|ok|okay|allowed|chalega|theek|sakta|sakte)"
)


def _never_widens(said: Wording) -> bool:
    if said.demands(f"(?:{ONLY}) .*(?:{TIGHTEN})|(?:{TIGHTEN}) (?:{ONLY})"):
        return not said.demands(f"{WIDEN}|{AWAY}")
    further = f"{AWAY}|{ROOM}|{UP if said.has('shorts?') else DOWN}"
    is_moved = said.has(f"{MOVE}|give|giving|lower\\w*|rais\\w*|goes|go|kar{ORDERS}|jaa?{ORDERS}|de{ORDERS}")
    made_wide = f"(?:wide|bada|loose) (?:\\S+ )*kar{ORDERS}"
    return said.forbids(f"{WIDEN}|{made_wide}") or (is_moved and said.forbids(further))


def _not_widening(said: Wording) -> Iterator[str]:
    if said.has("shorts?"):
        yield DOWN
    elif not said.demands(f"only (?:\\S+ ){{0,2}}(?:{UP})"):
        yield UP
    yield "stop out|stop (?:\\S+ )?trading"
    if any(clause.has(TIGHTEN) and clause.has(NEGATION) and not clause.has(WIDEN) for clause in said.clauses):
        yield TIGHTEN


WIDENING = Kind(
    (Limit.NO_WIDENING,),
    topic=(STOP, f"{WIDEN}|{MOVE}|{AWAY}|{ROOM}|{DOWN}|{UP}|{TIGHTEN}|wide|bada|loose"),
    named_by=(rf"widen\w*|(?=.*\b(?:{STOP})\b).*(?:{WIDEN}|{AWAY}|{ROOM})",),
    is_said=_never_widens,
    words=f"{STOP}|{WIDEN}|{MOVE}|{AWAY}|{DOWN}|{UP}|{ONCE_IN}|{PLAN}|{ONLY}|wide|bada|loose|give|breathe|price|level"
    "|distance|direction|more|risk|but|lekin|taraf|disha|wahi|wahin|put|final|beyond|past|hit|first|towards?|worst"
    f"|worse|{LOSING}|close|near|approaches|hitting|save|aane|aaye|bachne|bachane|inch|tick|bit|thoda|little",
    phrases=f"{MAY_TIGHTEN}|{ROOM}|{AFTER_ENTRY}|room to breathe|breathing room|loss (?:ki taraf|side)",
    misfits=_not_widening,
)

AVERAGE = r"averag(?:e|es|ing)|avg|(?:double|doubling) (?:down|up)|martingale"
ADD = (
    f"add|adds|adding|additions?|added|pyramid|pyramiding"
    f"|pil(?:e|ing)|{GROW}"
    f"|jod{ORDERS}|daal{ORDERS}|dal{ORDERS}|(?:buy|buying|throw|throwing|put|putting|short) (?:any )?more"
    f"|(?:more|extra|additional|fresh) (?:shares|quantity|qty|size|money|lots|capital|buying)|siz(?:e|ing) up"
    f"|aur (?:\\S+ ){{0,2}}(?:kharid{ORDERS}|khareed{ORDERS}|buy|maal|quantity|qty|shares?|paisa)"
)
GOING_WRONG = (
    f"{LOSING}|underwater|against|down|falling|falls|sinking|bleeding|girte|girti|girne|gire|gir|doobte|dubte|doobti"
    "|khilaf|neeche|niche|offside|drawdown"
)
UNDER_COST = r"(?:below|under) (?:my |the |its )?(?:entry|cost|buy|average|purchase)(?: price)?"
WINNING = r"winners?|winning|profit|profitable|green"
ONLY_WINNERS = rf"(?:{ONLY})(?: \S+){{0,6}} (?:{WINNING})|(?:{WINNING}) (?:\S+ ){{0,3}}(?:{ONLY})"


def _never_averages(said: Wording) -> bool:
    if said.has(ADD) and said.demands(ONLY_WINNERS):
        return not said.demands(GOING_WRONG)
    return said.forbids(AVERAGE) or (said.forbids(ADD) and said.has(f"{GOING_WRONG}|{UNDER_COST}"))


AVERAGING = Kind(
    (Limit.NO_AVERAGING,),
    topic=(f"{AVERAGE}|{ADD}",),
    named_by=(rf"averaging|average down|average kar\w*|(?:{ADD}) .*(?:losers?|losing|loss)",),
    is_said=_never_averages,
    words=f"{GOING_WRONG}|{ONCE_IN}|{SHARE}|{GROW}|add|adds|adding|additions?|added|pyramid|pyramiding|more|size"
    "|quantity|qty|lots|money|capital|paisa|maal|extra|additional|fresh|new|further|showing|shows|sitting|currently"
    f"|moving|moves|moved|gone|holding|hold|hui|huye|chal|rah[aie]|onto|jod{ORDERS}|dal{ORDERS}|exposure|one|into|cost"
    "|price|lower|cheaper|aane|aaye",
    phrases=rf"{ONLY_WINNERS}|{UNDER_COST}|(?:lower|reduce|improve|bring down|bring) (?:my "
    rf"|the )?(?:average|cost)(?: price| cost)?"
    f"|{AVERAGE}|{ADD}|{AFTER_ENTRY}|averag(?:e|ing) (?:out|in)",
    misfits=lambda _: ["(?:moving|above|below) average|extend\\w*", f"(?:{GROW}) (?:my |the )?(?:{LOSS})(?= *$)"],
    buying_is_long=False,
)

TIME = f"{DAYS}|time|period|duration|date|deadline|timeline|timeframe|horizon|window|holding|hold|samay|avadhi|muddat"
HOLD = f"hold|holds|holding|held|keep|keeping|stay|staying|carry|carrying|sit|sitting|run|rakh{ORDERS}|pakad{ORDERS}"
EXIT = (
    "exit|exits|exiting|close|closes|closing|closed|sell|selling|cut|cutting|bail|bailing|book|booking|square|squaring"
    f"|dump|leave|leaving|out|nikal{ORDERS}|nikaal{ORDERS}|kaat{ORDERS}"
    f"|kat{ORDERS}|bech{ORDERS}|bahar|band(?= (?:nahi|mat))"
)
PROLONG = (
    f"{GROW}|extensions?|prolong|prolonging|stretch|stretching|lengthen|postpone|postponing|delay|delaying|overstay"
    f"|overstaying|overhold|push|pushing|roll|rolling|lamba|khee?nch{ORDERS}|aage"
)
EXTRA_TIME = rf"(?:more|extra|additional|add|adding|aur) (?:{DAYS}|time)"
LONGER = "longer|beyond|past|over|exceed|exceeding|zyada|after|baad|more"
TIME_STOP = r"time (?:based )?(?:stops?|sl|exit|limit)"
HOLDING_TIME = rf"(?:hold|holding) (?:{DAYS}|time|period|duration|window|limit)|exit (?:date|day)|{TIME_STOP}|deadline"
HOLDING_ON = f"{PROLONG}|{EXTRA_TIME}|{HOLDING_TIME}|(?:{HOLD}) .*(?:{LONGER})|(?:{LONGER}) .*(?:{HOLD})"


def _never_extends(said: Wording) -> bool:
    if said.forbids(PROLONG):
        return said.has(f"{TIME}|overstay\\w*|overhold|(?:extend|extending|prolong) (?:a|my|the|any) (?:{TRADE})")
    is_kept_to = said.demands(f"(?:stick to|respect|honou?r|obey) (?:\\S+ ){{0,3}}(?:{HOLDING_TIME})")
    is_held_on = said.forbids(LONGER) and said.has(HOLD, f"{PLAN}|{HOLDING_TIME}")
    return is_kept_to or is_held_on or said.forbids(EXTRA_TIME)


EXTENDING = Kind(
    (Limit.NO_EXTENDING,),
    topic=(HOLDING_ON,),
    named_by=(HOLDING_ON,),
    is_said=_never_extends,
    words=f"{TIME}|{HOLD}|{PROLONG}|{LONGER}|{PLAN}|{EXIT}|{ONCE_IN}|{SHARE}|give|extra|additional|add|adding|up|ends?"
    "|expires?|runs|back|further|stick|respect|honou?r|obey|number|max|maximum|limit|jitne|utne|kiya|kiye|tha|poora"
    "|pura|poore|pure|khatam|final|few|frame|length|reached|done|last|into|turn|turning|investment|halt|hasn't|worked"
    "|convert",
    phrases=f"{TIME_STOP}|{AFTER_ENTRY}",
    misfits=lambda said: [] if said.has(HOLD) or not said.has("after|baad") else ["after|baad"],
)

EARLY = (
    "early|earlier|premature|prematurely|manual|manually|hand|haath"
    "|khud|jaldi|beech|bich|midway|halfway|mid|discretionary"
    "|soon"
)
LEVELS = f"{STOP}|targets?|tgt|tp|{PLAN}"
BEFORE_THE_END = (
    rf"(?:before|until|till|unless|ahead of) (?:\S+ ){{0,4}}(?:{LEVELS})"
    rf"|(?:{LEVELS}) (?:\S+ ){{0,3}}(?:pehle|bina|tak)"
)
EITHER_LEVEL = rf"(?:{STOP}) (?:\S+ ){{0,4}}(?:targets?|tgt)|(?:targets?|tgt) (?:\S+ ){{0,4}}(?:{STOP})"
PLAYS_OUT = r"(?:let|hold|stay in|ride) (?:\S+ ){1,3}(?:plays? out|runs? (?:its|their) (?:full )?course)"


def _never_leaves_early(said: Wording) -> bool:
    if said.has(EXIT) and (said.forbids(f"{EARLY}|{BEFORE_THE_END}")):
        return True
    is_held = said.demands(f"let|hold|ride|stay|wait|chalne|{ONLY}") and said.has(EITHER_LEVEL)
    return (is_held or said.demands(PLAYS_OUT)) and not said.demands(f"{EARLY}|before|pehle")


EARLY_EXIT = Kind(
    (Limit.NO_EARLY_EXIT,),
    topic=(f"(?:{EXIT}) .*(?:{EARLY}|{LEVELS})|(?:{EARLY}|{LEVELS}) .*(?:{EXIT})|{EITHER_LEVEL}|{PLAYS_OUT}",),
    named_by=(EXIT, f"{EARLY}|before"),
    is_said=_never_leaves_early,
    words=f"{EXIT}|{EARLY}|{LEVELS}|{ONCE_IN}|{ONLY}|{ENTER}|before|until|till|unless|ahead|pehle|bina|tak|ya|nor"
    "|either|hit|hits|hitting|reach|reaches|reached|reaching|triggers?|triggered|run|runs|plays?|played|course|ends?"
    "|off|hold|ride|wait|chalne|aane|aaye|aaya|lage|lagne|time|says|work|job|full|too|poora|pura|khatam|price|level"
    f"|complete|completes|finish|finishes|over|via|through|{SHARE}|panic",
    phrases=AFTER_ENTRY,
)

KINDS = (WIDENING, AVERAGING, EXTENDING, EARLY_EXIT)
