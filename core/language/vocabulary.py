"""The words that more than one kind of sentence is made of. Each is a pattern; # is a number, and @ an instrument.

A PLAIN list has the words that mean one thing wherever they stand. The list beside it adds those that need a topic.
"""

# The endings of a Hindi verb that orders or promises. None is a past tense.
ORDERS = "(?:na|ni|ne|o|unga|ungi|oonga|enge|ega|egi|yenge|yega|iye|e|ye)?"

# Sides
SHORT = "short|shorts|shorting"
LONG = "long|longs"
BUY = "buy|buys|buying|kharidna|khareedna|kharido"
SIDE = f"{SHORT}|{LONG}|{BUY}|kharid{ORDERS}|khareed{ORDERS}"
SCOPE = f"@|{SIDE}"

# Negation
PLAIN_NOT = "no|not|never|don't|nahi|mat|cannot|can't|won't|shouldn't|nothing"
NOT = f"{PLAIN_NOT}|na|mustn't|doesn't|isn't|aren't|neither|nope|nai|naa|wont|cant|none"
PLAIN_NEGATION = f"{PLAIN_NOT}|avoid|stop|skip|ban|banned|band|door|away|out|block|hands"
BANNED = (
    "banned|ban|forbidden|forbid|prohibited|prohibit|disallow|disallowed|outlawed|refuse|reject|block|blocked|barred"
    "|avoid|skip|prevent|mana|band|bandh|taboo"
)
NEGATION = f"{NOT}|{BANNED}|quit|resist|zero"
# To stand aside from the market.
HALT = (
    "stop|stops|stopped|halt|halts|halted|pause|paused|done|quit|freeze"
    "|frozen|suspend|suspended|cease|lock|locks|locked"
    "|lockout|shut|shutdown|finished|break|rest|wait|cooldown|timeout|chutti|chhutti|chhuti|aaram|aram|khatam|khatm"
    f"|ruk{ORDERS}|rok{ORDERS}|door|sidelines?|sidelined|bench|benched"
    f"|off|out|away|flat|pass|breather|holiday|blackout|vacation"
)

# Conditions and bounds
PLAIN_IF = "if|when|whenever|jab|agar"
IF = f"{PLAIN_IF}|once|anytime|jaise|jis|toh|to|tab|where"
PLAIN_MORE = "more|over|above|exceed|exceeds|exceeding|beyond|bigger|larger|zyada|upar|>|cross|crosses|past|higher|paar"
MORE = f"{PLAIN_MORE}|greater|adhik|north|breach|breaches|crossed|exceeded|breached|crossing"
PLAIN_LESS = "under|below|<|less|fewer"
LESS = f"{PLAIN_LESS}|lower|worse|smaller|kam|neeche|niche|nichey|beneath|sub|poorer"
PLAIN_CEILING = "max|maximum|cap|capped|limit|limited|most|only|upto|sirf|bas|hi|tak|within|ceiling|tops"
CEILING = (
    f"{PLAIN_CEILING}|caps|limits|bus|restrict|restricted|quota|budget|allowance|ration|just|keval|kewal|seema|enough"
    "|kaafi|kafi|allowed|stick|plenty"
)
FLOOR = "min|minimum|least|atleast|floor|better|plus|bare"
ONLY = "only|sirf|bas|hi|tabhi|keval|solely"

# Units
PERCENT = "%|percent|pct|cent"
RUPEES = "₹|rupees|rupee|rupaye|bucks"
LOTS = "lot|lots"
QUANTITY = "share|shares|qty|quantity|units|stocks"
TODAY = "today|aaj|today's|todays"
DAYS = "days?|sessions?|din|dino|dinon"
WEEKS = "week|weeks|week's|hafte|hafta|hafto"
MONTHS = "month|months|month's|mahine|mahina|mahino"

# Trades and rules
A_RULE = "rules?|limits?|caps?|bans?|restrictions?|cooldown|filter|minimum|m #"
TRADE = "trades?|positions?|entry|entries|setups?|orders?|saud[ae]|bets?|deals?"
ENTER = (
    "enter|enters|entering|open|opening|initiate|initiating|start|starting|place|placing|get|getting|step|touch|put"
    f"|putting|new|fresh|naya|naye|nayi|nai|another|ghus{ORDERS}|utar{ORDERS}|ban[a]{ORDERS}|haath|laga{ORDERS}|into"
)
SHARE = "stocks?|shares?|names?|scrips?|counters?|company|companies|company's|stock's|instruments?|something|things?"
LOSS = "loss|losses|nuksan|ghata|ghate|red|minus|negative|laal"
LOSING = f"{LOSS}|losing|losers?|lose|loses"

# These change the meaning of no sentence, be it a question, a rule or a report.
FILLER = (
    "a|an|the|i|me|my|mine|myself|we|our|you|your|is|am|are|be|please|pls|plz|kindly|hey|hello|thanks|bro|bhai|bhaiya"
    "|yaar|dude|boss|sir|ji|arre|actually|really|honestly|seriously|basically|mera|mere|meri|mujhe|muje|apna|apne|apni"
    "|hai|hain|ka|ke|ki|ko|toh|bhi"
)
# Nor do these change a rule.
RULE_FILLER = (
    f"{FILLER}|allow|allowed|always|any|anything|anymore|at|by|can|do|ever|for|from|go|going|ho|hona|honi"
    "|hoga|i'll|i'm|in|it|its|kabhi|kar|karna|karni|karne|karo|karunga|karenge|keep|koi|le|lena|leni|lene|lo|lunga"
    "|liye|mein|now|of|on|or|par|pe|rakhna|rakhni|rakho|rakhunga|rule|se|should|chahiye|take|taking|then|to|trade"
    "|trades|trading|will|with|let|must|period|strictly|bilkul|set|remember|onwards|ab|here|rakhne|rakh|rahe|rahein"
    "|jaane|jane|dena|de|make|that|lenge|hamesha|side|enter|entries|entry|position|positions|again"
)
# Harmless beside "never widen my stop", but "I have no shorts" is no ban.
PADDING = (
    f"{RULE_FILLER}|{SIDE}|{TRADE}|i've|i'd|we'll|it's|that's|there's|there|shall|would"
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
    "|wali|waala|waale|waali|niyam|pakka|ekdum|dekho|suno|yaad|har|hone|hogi|honge|men|pr|k|kr|krna|chaiye"
    f"|chahie|zaroori|kar{ORDERS}|le{ORDERS}|de{ORDERS}|rakh{ORDERS}|rah{ORDERS}|reh{ORDERS}|ja{ORDERS}|jaa{ORDERS}"
    "|lungi|dunga|dungi"
)
