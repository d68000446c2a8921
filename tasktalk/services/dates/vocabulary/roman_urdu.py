"""Roman Urdu and romanised Hindi, as they are texted."""

from tasktalk.services.dates.vocabulary import numbered

NUMBERS = {
    **numbered(
        "ek, aik, ik | do | teen, tin | char, chaar | panch, paanch, panj, paach"
        "| che, chay, chhe, cheh, chey, chhay, chah | saat, saath | aath, ath, aat | nau, no, nao"
        "| das, dus | gyarah, gyara, giyara, giyarah, gyaarah | barah, bara, baara, baarah"
        "| terah, tera | chaudah, chauda, choda, chodah | pandrah, pandra | solah, sola"
        "| satrah, satra | atharah, athara, attharah | unnees, unees, unnis | bees, bis"
        "| ikkees, ikees, ikkis | baees, bais, baais | teis, teyis, taees | chaubees, chobees"
        "| pachees, pachis, pacchis | chabbees, chabees, chhabbis | sattaees, satais, sattais"
        "| atthaees, athais, atthais | untees, untis, unattees | tees, tis | iktees, ikattis, iktis"
    ),
    **numbered(
        "pehli, pehla, pahli, pahla, yakum | dusra, dusri, dusre, doosra, doosri, doosre"
        "| teesra, teesri, teesre, tisre | chautha, chauthi, chauthe, chotha, chothi, chothe"
        "| panchwan, panchween, panchvi",
        suffix="th",
    ),
    "#35": "paintees, pentees, paintis",
    "#40": "chalees, chalis, chaalis",
    "#45": "paintalees, pentalees, paintalis, pentalis",
    "#50": "pachas, pachaas",
    "#55": "pachpan",
    "hundred": "sau",
    "thousand": "hazar, hazaar",
    "-1th": "aakhri, akhri, aakhiri, akhiri",
    "half": "aadha, adha, aadhe, adhe, aadhay, adhay, aade, aadhi, adhi",
    "half past": "saadhe, sadhe, saade, sade, sarhe, saarhe, sarhay, saarhay, saray, sare, "
    "saare, sadhay, saadhay, sarey",
    "quarter past": "sawa, sava, savva",
    "quarter to": "paune, pone, ponay, paunay, poune, pauna, pona",
    "half past 1": "dedh, derh, dairh, daidh, ded",
    "half past 2": "dhai, dhaai, dhaee, arhai, adhai",
}

DAYS = {
    "today": "aaj, aj, ajj, aaj ke din",
    "tomorrow": "kal, kl, kall, aane wale kal, anay wala kal",
    "2 day after today": "parson, parso, parsoon, parsun, prson, prso",
    "3 day after today": "tarson, tarso, narson, narso",
    "yesterday": "guzishta kal, guzra kal, guzre kal, beete kal, pichle kal",
    "now": "abhi, ab, abi, foran, fauran",
    "now *from": "abse, abhise",
    "that-day": "usi din, us din, ussi din, usi roz, us roz",
    "week that-day": "usi hafte, us hafte",
    "same-time": "is dafa, is dfa, is baar, is bar, is martaba, usi waqt, isi waqt, ussi waqt, "
    "usi time, isi time, usi samay",
    "monday": "peer, pir, somvar, somwar, somvaar, somwaar, sombar, somavar",
    "tuesday": "mangal, mangalvar, mangalwar, mangalvaar, mangalwaar, mangalbar, mngl",
    "wednesday": "budh, budhvar, budhwar, budhvaar, budhwaar, buddh, budhbar, budvar, budwar",
    "thursday": "jumerat, jumeraat, jumairat, jumarat, jummerat, jummeraat, jumeraath, guruvar, "
    "guruwar, guruvaar, guruwaar, gurvar, gurwar, veervar, veerwar, virvar, virwar, brihaspativar, "
    "brihaspatiwar",
    "friday": "juma, jumma, jummah, jumah, jume, jumme, jumay, jummay, jummey, shukravar, "
    "shukrawar, shukravaar, shukrawaar, shukarwar, shukarvar, shukrvar, shukrwar, sukravar, "
    "sukrawar",
    "saturday": "sanichar, saneechar, shanivar, shaniwar, shanivaar, hafte ko, haftay ko, "
    "haftey ko, hafta ko, hafte ke din, haftay ke din, hafte wale din, haftay wale din, "
    "hafty ko, shaniwaar, sanivar, saniwar, shanichar",
    "sunday": "itwar, itwaar, itvar, itvaar, etwar, atwar, ravivar, raviwar, ravivaar, raviwaar, "
    "aitwar, aitwaar",
    "january": "janwari, janvari",
    "february": "farwari, farvari",
    "august": "agast",
    "september": "sitambar, sitamber",
    "october": "aktubar, aktoobar",
    "november": "navambar",
    "december": "disambar, disamber",
    "this": "is, iss, isi, es, ye, yeh",
    "next": "agle, agli, agla, aglay, agley, agale, aglee, ainda, aainda, aindah",
    "last": "pichle, pichli, pichla, pichlay, pichhle, guzishta",
    "upcoming": "aane wale, aane wala, aane wali, ane wale, anay wale, aanay walay",
    "overdue": "date guzar gayi, tareekh guzar gayi, guzre hue, beete hue, chhoote hue, "
    "chhute hue, nikal chuke, reh gaya, reh gaye, reh gayi, reh gya, reh gay, reh gae",
    "start": "shuru, shuruat, shuruaat, aghaz, aaghaz",
    "end": "aakhir, akhir, aakhr, ant, anth, ikhtitam",
    "rest": "baaki, baqi, baki, baaqi",
    "tareekh": "tareekh, tarikh, tareek, taareekh, taarikh, tarik, taarek, tareeq",
}

UNITS = {
    "minute": "minat, mint, minit, minto, minton, minuton",
    "hour": "ghanta, ghante, ghantay, ghantey, ghanton, ghanto, ghnte, ghnta, gante, ganta, "
    "ghenta, ghentay, ghanty, ghnty",
    "day": "din, dino, dinon",
    "hafta": "hafta, hafte, haftay, haftey, haftah, hfte, hafty, hfty",
    "week": "hafton, hafto, saptah, saptaah",
    "month": "mahina, mahine, mahinay, mahiney, maheena, maheene, maheenay, mahino, mahinon, "
    "mah, maah, mahiny, maheeny",
    "year": "saal, sal, saalon, baras",
}

TIMES = {
    "oclock": "baje, bje, bajay, bajey, bajhe, bhaje, bjay, bjy, bajy, baja, baj, bj, bajae, "
    "bajeke, bajeka, wajay, waje, wajey, vaje",
    "7 oclock": "sat baje, sat bje, sat bajay",
    "struck": "baj kar, bajkar, baj ke, bajke, baj k",
    "morning": "subah, subha, subh, suba, subah sawere, subha sawere, sawere, savere, sawera, "
    "suabh, sbh, subeh, sobh, sabah, subho",
    "early-morning": "subah subah, subha subha, subah jaldi, tadke, tarke, bhor",
    "afternoon": "dopahar, dopehar, dopeher, dopaher, dophar, dupahar, dupehar, dopehr, dopahr, "
    "dopher, duphar, seh pehar, sepehar",
    "evening": "shaam, sham, shyam",
    "night": "raat, rat, raath",
    "12 midnight": "aadhi raat, adhi raat, adhi rat",
    "breakfast": "nashte, nashta, nashtay",
    "after-breakfast": "nashte ke baad, nashtay ke baad",
    "after-lunch": "lunch ke baad, dopahar ke khane ke baad",
    "after-work": "kaam ke baad, office ke baad, daftar ke baad",
    "after-school": "school ke baad, school k baad, chutti ke baad, chutti k baad",
    "after-dinner": "dinner ke baad, raat ke khane ke baad",
    "bedtime": "sone se pehle, sonay se pehle, sote waqt",
}

REPEATS = {
    "every": "har, her",
    "every other": "har dusre, har doosre, har dusri, har doosri, har dosre",
    "every 3": "har teesre, har teesri, har tisre",
    "every 4": "har chauthe, har chothe",
    "every day": "roz, rozana, rozanah, rozaana, roj, rojana, har roz, har roj, harroz",
    "every other day": "ek din chor kar, ek din chhod kar, ek din chor ke",
    "every week": "haftawar, hafta war, haftewar, haftawaar, saptahik",
    "every month": "mahana, mahaana, mahwar, masik, maasik",
    "every year": "salana, saalana, varshik",
    "times": "baar, bar, dafa, dafah, martaba",
}

LINKS = {
    "": "ka, ke, ki, k, kay, liye, liay, lie, liya, wala, wale, wali, walay, waqt, samay, hi, hee, "
    "theek, taqreeban, takriban, qareeb, kareeb, aas paas, aas pass, aas pas, poore, pure, sirf, "
    "ke din, ke roz, baroz, namaz, bhar, kabhi bhi, kisi din, kisi bhi din, kisi waqt, "
    "kisi bhi waqt",
    "ko": "ko, nu",
    "*instead": "bajaye, ki bajae, ki bajay, ke bajae, ki jagah",
    "from-done": "karne ke baad, karne ke, hone ke baad, hone ke",
    "on": "par, pe, pr, wale din, walay din",
    "mein": "mein, mn, ma, me, mei, main, mai, men, andar",
    "and": "aur, or",
    "between": "darmiyan, darmiyaan, darmyan, beech",
    "*from": "se, sy, sey, say, se start, se shuru, se shuru hokar, se shuru ho kar, se lekar, "
    "se le kar",
    "*until": "tak, tk, talak",
    "*before": "se pehle, se pehlay, se pahle, se phle, ke pehle, se qabl, "
    "se pehly, se phly, se phele, se qabal",
    "*after": "ke baad, k baad, ke bad, k bad, kay baad, k bd, ke bd",
    "*except": "ke ilawa, ke alawa, ke siwa, chor kar, chhod kar",
    "except": "siwaye, siwae",
    "hence": "baad, bad, bd",
    "later": "aage, agay, aagay, aagey, agey, agy, der, mazeed, zyada, agge, postpone",
    "earlier": "pehle, pehlay, pahle, phle, pehley, pehly, phly, phele, qabl, qabal, peeche, "
    "peechay, piche, jaldi",
}

FROM_DONE = (
    r"(?:jab se|jab|jis din|pichl[ie] (?:dafa|baa?r)|aa?khri (?:dafa|baa?r))\b.*?(?= har |$)"
)

TABLES = (NUMBERS, DAYS, UNITS, TIMES, REPEATS, LINKS)
