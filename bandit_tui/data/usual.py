"""What people usually call the columns of a test's results."""

import re

_ID = re.compile(
    r"|#|unnamed: ?\d+|(.*[ _.-])?(id|index|idx)|row|no\.?|nr\.?|num(ber)?|example|sample|item|"
    r"case|trial|run|step|round|episode|fold|seed|user|date|time|timestamp|day|week|month|year"
)
_PERSON = re.compile(
    r"(.* )?(user|visitor|customer|participant|subject|client|account|member|patient|player|"
    r"student|person|household|cookie|e ?mail)( ?(id|key|no|number|hash))?|uu?id"
)
_PERIOD = re.compile(
    r"(.* )?(date|day|week|month|timestamp|hour|period|ds|dt|ts|epoch)|(date ?)?time"
)
_TRAIT = re.compile(
    r"(.* )?(device|mobile|desktop|platform|os|browser|build|version|release|store|site|region|"
    r"country|city|market|segment|cohort|tier|plan|channel|source|wave|phase|weekend|age|sex|"
    r"gender|tenure|prior|baseline)( .*)?|is (new|returning)( .*)?"
)
_METRIC = re.compile(r"(metric|measure|kpi|goal|event)( name| type)?")
_WEIGHT = re.compile(
    r"(.* )?(propensity|propensities|pscore|ip[sw])( .*)?|"
    r"((action|arm|assignment|logging|variant|treatment) )?(prob|probability|p)( (arm|action))?"
)
_ARM = re.compile(r"((ab|test|experiment|exp|chosen) )?(arm|variant|variation)( name| id)?")
# These may also name the rows of a table that has a column per arm.
_GROUP = re.compile(
    r"((ab|test|experiment|exp|treatment) )?"
    r"(group|treatment|bucket|condition|choice|action|version|campaign|option)( name| id)?"
)
_REWARD = re.compile(
    r"((is|has|did) )?(rewards?|outcome|result|payoff|payout|converted|convert|conversions?|"
    r"success|click|clicked|clicks|bought|purchased?|won|revenue|sales|value|score|signed up)"
)
# Names that tell that more is better. A score or a value may go either way.
_GOOD = re.compile(
    r"((is|has|did|total|unique|link|num|number of|n|observed) )?(rewards?|payoff|payout|convert|"
    r"converted|conversions?|success|successes|clicks?|clicked|bought|paid|purchases?|purchased|"
    r"orders|won|wins|revenue|sales|profit|signed up|sign ?ups?|opens|retained|correct)"
)
_AMOUNT = re.compile(r"(.* )?(paid|spen[dt]|amount|cost|price|time|minutes|seconds|ms)( .*)?")
_COUNT = r"((total|unique|num|number of|n|nb) )?({})( count)?"
_TRIALS = re.compile(
    _COUNT.format(
        "trials|visitors|visits|users|sessions|views|page ?views|impressions|exposures|exposed|"
        "sent|recipients|participants|samples|sample size|pulls|n|total"
    )
)
_SUCCESSES = re.compile(
    _COUNT.format("successes|conversions|converted|clicks|orders|purchases|sign ?ups|opens|wins")
)
_FAILURES = re.compile(_COUNT.format("failures|losses|misses|(non|not) conver(sions|ted)"))


def words(name: str) -> list[str]:
    """The words of a name such as `a_views`, `Views (A)` or `viewsA`."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(" ".join(words(name)).lower()))


def is_id(name: str) -> bool:
    """Whether it numbers or dates the rows."""
    spaced = re.sub("(?<=[a-z])(ID|Id)$", " id", name)  # As in userID.
    return bool(_ID.fullmatch(spaced.lower()))


def is_remark(name: str) -> bool:
    return bool(re.search("remark|note|comment|descri", name.lower()))


def is_person(name: str) -> bool:
    return _matches(_PERSON, name)


def is_period(name: str) -> bool:
    return _matches(_PERIOD, name)


def is_trait(name: str) -> bool:
    """Whether it holds something that was settled before the arm was chosen."""
    return _matches(_TRAIT, name) and not any(map(is_reward, words(name)))


def is_metric(name: str) -> bool:
    """Whether it says what each row measures."""
    return _matches(_METRIC, name)


def is_weight(name: str) -> bool:
    """Whether it holds the chance with which each row's arm was chosen."""
    return _matches(_WEIGHT, name)


def may_be_amount(name: str) -> bool:
    """Whether whole numbers under this name may be money or time, and not a count."""
    return _matches(_AMOUNT, name)


def is_good(name: str) -> bool:
    return _matches(_GOOD, name)


def is_surely_arm(name: str) -> bool:
    return _matches(_ARM, name)


def is_arm(name: str) -> bool:
    return is_surely_arm(name) or _matches(_GROUP, name)


def is_reward(name: str) -> bool:
    return _matches(_REWARD, name)


def is_trials(name: str) -> bool:
    return _matches(_TRIALS, name)


def is_successes(name: str) -> bool:
    return _matches(_SUCCESSES, name)


def is_failures(name: str) -> bool:
    return _matches(_FAILURES, name)
