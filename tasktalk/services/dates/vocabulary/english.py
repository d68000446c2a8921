"""English spellings."""

from tasktalk.services.dates.vocabulary import numbered

OWN_MEANING = """a after ago all am and at before between by day earlier early easter end every
except for from half hour hundred in last late later minute month next now on other overdue past pm
quarter rest since start the this thousand times to today tomorrow until upcoming week weekday
weekend within year yesterday morning afternoon evening night weekdays weekends through"""

NUMBERS = {
    **numbered(
        "one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve"
        "| thirteen | fourteen | fifteen | sixteen | seventeen | eighteen | nineteen | twenty"
    ),
    **numbered(
        "first | second | third | fourth, forth | fifth | sixth | seventh | eighth | ninth, nineth"
        "| tenth | eleventh | twelfth, twelveth, twelth | thirteenth | fourteenth | fifteenth"
        "| sixteenth | seventeenth | eighteenth | nineteenth | twentieth",
        suffix="th",
    ),
    "#30": "thirty",
    "#30th": "thirtieth",
    "#40": "forty, fourty",
    "#50": "fifty",
    "#60": "sixty",
    "#70": "seventy",
    "#80": "eighty",
    "#90": "ninety",
    "#0": "oh, o, zero",
    "2": "a couple, couple",
    "-1th": "last of, final",
    "-2th": "second to last, second to the last, second last, 2nd to last, 2nd to the last, "
    "2nd last, penultimate, next to last",
}

ROUGH_HOURS = {f"{n} oclock": f"{NUMBERS[f'#{n}'].strip()}ish" for n in range(1, 13)}

WEEKDAYS = {
    "monday": "monday, mon",
    "tuesday": "tuesday, tue, tues, tusday, teusday",
    "wednesday": "wednesday, wed, weds, wensday, wendsday, wednes",
    "thursday": "thursday, thu, thur, thurs, thrs",
    "friday": "friday, fri",
    "saturday": "saturday, sat",
    "sunday": "sunday, sun",
}

MONTHS = {
    "january": "january, jan",
    "february": "february, feb",
    "march": "march, mar",
    "april": "april, apr",
    "may": "may",
    "june": "june, jun",
    "july": "july, jul",
    "august": "august, aug",
    "september": "september, sep, sept",
    "october": "october, oct",
    "november": "november, nov",
    "december": "december, dec",
}

DAYS = {
    "today": "todays, tday, tdy, 2day, toady, todya, tody, todat, this day, later today, "
    "earlier today",
    "tomorrow": "tomorrows, tmrw, tmr, tmw, tmrow, tomo, tomm, tomoz, tomrw, tommorow, tomoro, "
    "tomorro, tmoro, tmro, tmoz, tomz, tmz, the morra, the morrow, 2mo, 2moro, 2morrow, 2mrw",
    "today night": "tonight, tonights, tonite, 2nite, 2night, tonght, tn, later tonight",
    "2 day after today": "day after tomorrow, a day after tomorrow, one day after tomorrow, "
    "1 day after tomorrow",
    "yesterday night": "last night, last nite",
    "yesterday": "yday",
    "now": "right now, right away, straight away, immediately, at once, at the moment, at present",
    "that-day": "that day, same day, this same day, that same day, that date, same date",
    "week that-day": "that week, same week",
    "that-day morning": "that morning, same morning, morning of, morning of it",
    "that-day afternoon": "that afternoon, same afternoon",
    "that-day evening": "that evening, same evening",
    "that-day night": "that night, same night",
    "same-time": "same time, that time, this time, current time, usual time",
    "this": "current, later this, this coming, this upcoming",
    "next": "nxt, following",
    "last": "previous, prev",
    "1 day earlier": "previous day, prev day, day prior, eve of",
    "lunar": "eid, ramadan, ramzan, muharram, diwali, hanukkah, passover, lent, عید, رمضان, محرم",
    "past": "this past",
    "upcoming": "coming, coming up, future, in the future, soon, up next, up coming, soonest",
    "overdue": "over due, past due, behind, behind on, missed, miss, expired, out of date, "
    "past deadline, past its deadline, past their deadline, past the deadline, "
    "past its date, pass due, in arrears, slip, slipped, slipping, running late",
    "start": "beginning, begin",
    "middle": "middle, mid",
    "middle week": "midweek",
    "next week": "one day next week",
    "this week": "one day this week",
    "rest": "remainder, remaining",
    "end month": "eom",
    "end week": "eow",
    "friday": "end of the work week, end of the working week",
}

UNITS = {
    "seconds": "seconds, secs, sec",
    "minute": "minutes, min, mins, mnt, mnts, m",
    "hour": "hours, hr, hrs, h",
    "day": "days, d",
    "weekday": "week day, workday, work day, working day, business day",
    "week": "weeks, wk, wks",
    "weekend": "week end, wknd, wkend, wkd, wknds, long weekend",
    "fortnight": "fortnight, fortnights",
    "month": "months, mth, mths",
    "year": "years, yr, yrs",
    "quarter": "quarters",
}

TIMES = {
    "am": "a m",
    "pm": "p m, p",
    "oclock": "oclock, o clock, oclk",
    "12 pm": "noon, midday, mid day, noonish, noontime",
    "12 midnight": "midnight, mid night, midnite",
    "morning": "morn, mornin, mrng, forenoon",
    "early-morning": "early morning, early in the morning, bright and early",
    "late-morning": "late morning, mid morning, midmorning",
    "afternoon": "after noon, arvo, mid afternoon",
    "early-afternoon": "early afternoon",
    "late-afternoon": "late afternoon",
    "evening": "eve, evng, early evening",
    "night": "nite, nighttime, night time",
    "late-night": "late night, late at night, late evening, last thing",
    "today late-night": "late tonight",
    "first-thing": "first thing, start of the day, start of day",
    "breakfast": "breakfast, breakfast time, with breakfast",
    "after-breakfast": "after breakfast",
    "before-work": "before work, before school",
    "lunch": "lunch, lunchtime, lunch time, lunch break, lunch hour, my lunch, my lunch break",
    "after-lunch": "after lunch",
    "after-school": "after school",
    "close": "end of day, end of the day, eod, cob, close of business, end of business, "
    "close of play, end of the work day, end of the workday",
    "after-work": "after work, after office",
    "dinner": "dinner, dinnertime, dinner time, supper, suppertime, supper time, teatime, tea time",
    "after-dinner": "after dinner, after supper, after tea",
    "bedtime": "bedtime, bed time, before bed",
}

# Prayers move with the sun, so each stands for the part of the day that it falls in.
PRAYERS = {
    part: ", ".join(
        wording.format(name)
        for name in names.split()
        for wording in ("{}", "after {}", "{} ke baad", "{} k baad", "{} k bad", "{} کے بعد")
    )
    for part, names in {
        "early-morning": "fajr fajar فجر",
        "after-lunch": "zuhr zohr zohar zuhar dhuhr ظہر",
        "late-afternoon": "asr asar عصر",
        "dinner": "maghrib magrib مغرب",
        "after-dinner": "isha esha عشاء عشا",
    }.items()
}

ZONES = {
    "zone:America/New_York": "est, edt, et, eastern",
    "zone:America/Chicago": "cst, cdt, central",
    "zone:America/Denver": "mst, mdt, mountain",
    "zone:America/Los_Angeles": "pdt, pt, pst, pacific",
    "zone:Europe/London": "bst, uk, uk time, london time",
    "zone:Europe/Paris": "cet, cest",
    "zone:Asia/Karachi": "pkt, pakistan time",
    "zone:UTC": "utc, gmt",
}

# How people say that a repeat counts from each completion, up to the start or end that may follow.
FROM_DONE = (
    r"(?:count(?:ing|ed) )?(?:from|after|since) (?:when(?:ever)?|(?:the )?last (?:time|one|done)"
    r"|the (?:last|day|date|time)(?= (?:i|we|it|he|she|they)\b| [a-z]+$(?<!day))"
    r"|i|ive|we|weve|it|its|he|hes|she|shes|they|each|doing|completion)\b"
    r".*?(?= (?:start|begin|first|next|until|till|at \d|for |\d+ times)|$)"
)

REPEATS = {
    **{f"plural {day}": f"{day}s" for day in WEEKDAYS},
    **{f"every {part}": f"{part}s" for part in ("morning", "afternoon", "evening")},
    "every night": "nights, nightly",
    "every": "each, per, evry, recurring, recurrent, repeating, repeat, repeats, repeated, "
    "repeatedly, regularly, every single",
    "every other": "alternate, alternating, alternative",
    "every hour": "hourly",
    "every day": "daily, everyday, dailly, 7 days a week, seven days a week, all days",
    "every week": "weekly",
    "every 2 week": "biweekly, bi weekly, fortnightly",
    "every month": "monthly",
    "every 2 month": "bimonthly, bi monthly",
    "every 3 month": "quarterly",
    "every 6 month": "semiannual, semiannually, semi annual, semi annually, half yearly",
    "every year": "yearly, annual, annually",
    "weekdays": "week days, workdays, work days, working days, business days",
    "weekdays night": "weeknights, week nights",
    "weekday night": "weeknight",
    "from-done": "after completion",
    "1 times": "once",
    "2 times": "twice",
    "3 times": "thrice",
    "times": "x, occurrences",
}

LINKS = {
    "": "of, due, about, around, approximately, roughly, circa, ish, sharp, exactly, time, "
    "timezone, standard, sometime, some time, anytime, any time, please, during, over, just, "
    "like, um, uh, er, maybe, probably, or so, then, itself, some day, any day, "
    "only, whole, entire, basis, date, instead, onwards, onward, on the dot, at the latest, s, "
    "latest, already, anything, actually, always, also, round",
    "instead": "instead of, rather than, in place of",
    "a": "an",
    "end": "towards the end, toward the end",
    "in month": "of the month, of month",
    "from today": "from now on",
    "and": "plus, n",
    "from": "starting, starts, starting from, starting on, starting with, starting in, "
    "starting at, beginning on, beginning from, beginning in, as of, commencing, effective, "
    "first one, first one on, next one, next one on, next one is",
    "until": "till, til, untill, up to, upto, up until, ending, ending on, ends",
    "through": "thru, through to",
    "by": "no later than, not later than, on or before",
    "for": "for up to",
    "before": "b4, bfr, prior to, ahead of, earlier than",
    "after": "later than",
    "except": "except for, except on, but, but not, but not on, excluding, apart from, other than",
    "within next": "in the next, over the next, for the next, within the next, in the coming, "
    "over the coming",
    "within last": "in the last, in the past, over the last, over the past, the past",
    "later": "back, forward, forwards, ahead, out, more, extra, another, further",
    "earlier": "sooner, up, prior, beforehand, in advance, advance, ahead of time, before that, "
    "before it, bring forward, brought forward, bring it forward, notice, warning",
    "hence": "from now, hence, away",
}

# Words one slip of the finger away from a date.
NOT_TYPOS = """sundae sundaes sundry mourning moaning moanings mooning mooring moorings morphing
eventing minuet minuets minuted minutia weakly weakened weekender augusta auguste augusto fortnite
midway mouthly thirsty thrifty quartet quartets quarrel christian christians christina sundar"""

# Single words that are numbers in Roman Urdu but more likely meant as English when alone.
NOT_DATES_ALONE = "do teen tin char bees tees bara tera sola das no second"

TABLES = (
    {word: word for word in OWN_MEANING.split()},
    NUMBERS,
    ROUGH_HOURS,
    WEEKDAYS,
    MONTHS,
    DAYS,
    UNITS,
    TIMES,
    PRAYERS,
    ZONES,
    REPEATS,
    LINKS,
)
