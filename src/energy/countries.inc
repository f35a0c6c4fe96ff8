// Written by tools/meter_tables.py from the data of CodeCarbon 3.3.3 (MIT).
// The figures are Ember's and the Energy Institute's, through Our World in Data (CC BY 4.0).
// The world's is their mean, weighted by generation.
// ISO 3166 codes | name | life-cycle g CO2e/kWh | year | other names
R"(World|World|World|458|2025
AW|ABW|Aruba|550.0|2024
AF|AFG|Afghanistan|131.3|2024|Islamic Republic of Afghanistan
AO|AGO|Angola|185.4|2024|Republic of Angola
AL|ALB|Albania|25.2|2024|Republic of Albania
AE|ARE|United Arab Emirates|467.5|2024|UAE
AR|ARG|Argentina|346.0|2025|Argentine Republic
AM|ARM|Armenia|211.9|2025|Republic of Armenia
AS|ASM|American Samoa|611.1|2024
AG|ATG|Antigua and Barbuda|594.6|2024
AU|AUS|Australia|525.2|2025
AT|AUT|Austria|116.9|2025|Republic of Austria
AZ|AZE|Azerbaijan|631.9|2025|Republic of Azerbaijan
BI|BDI|Burundi|183.7|2024|Republic of Burundi
BE|BEL|Belgium|149.8|2025|Kingdom of Belgium
BJ|BEN|Benin|584.2|2024|Republic of Benin
BF|BFA|Burkina Faso|562.1|2024
BD|BGD|Bangladesh|696.1|2025|People's Republic of Bangladesh
BG|BGR|Bulgaria|275.6|2025|Republic of Bulgaria
BH|BHR|Bahrain|902.2|2024|Kingdom of Bahrain
BS|BHS|Bahamas|653.3|2024|Commonwealth of the Bahamas
BA|BIH|Bosnia and Herzegovina|570.6|2025|Republic of Bosnia and Herzegovina
BY|BLR|Belarus|309.2|2025|Republic of Belarus
BZ|BLZ|Belize|170.2|2024
BM|BMU|Bermuda|639.3|2024
BO|BOL|Bolivia|481.3|2025|Bolivia, Plurinational State of|Plurinational State of Bolivia
BR|BRA|Brazil|110.0|2025|Federative Republic of Brazil
BB|BRB|Barbados|594.6|2024
BN|BRN|Brunei|892.1|2024|Brunei Darussalam
BT|BTN|Bhutan|23.6|2024|Kingdom of Bhutan
BW|BWA|Botswana|851.3|2024|Republic of Botswana
CA|CAN|Canada|190.7|2025
CH|CHE|Switzerland|39.2|2025|Swiss Confederation
CL|CHL|Chile|289.5|2025|Republic of Chile
CN|CHN|China|525.3|2025|People's Republic of China
CI|CIV|Cote d'Ivoire|405.0|2024|Côte d'Ivoire|Ivory Coast|Republic of Côte d'Ivoire
CM|CMR|Cameroon|225.9|2024|Republic of Cameroon
CD|COD|Democratic Republic of Congo|27.6|2024|Congo, The Democratic Republic of the|DR Congo|Democratic Republic of the Congo
CG|COG|Congo|716.1|2024|Republic of the Congo
CK|COK|Cook Islands|250.0|2024
CO|COL|Colombia|186.8|2025|Republic of Colombia
KM|COM|Comoros|642.9|2023|Union of the Comoros
CV|CPV|Cape Verde|461.5|2024|Cabo Verde|Republic of Cabo Verde
CR|CRI|Costa Rica|24.2|2025|Republic of Costa Rica
CU|CUB|Cuba|642.8|2024|Republic of Cuba
KY|CYM|Cayman Islands|633.8|2024
CY|CYP|Cyprus|489.0|2025|Republic of Cyprus
CZ|CZE|Czechia|401.5|2025|Czech Republic
DE|DEU|Germany|329.6|2025|Federal Republic of Germany
DJ|DJI|Djibouti|450.0|2024|Republic of Djibouti
DM|DMA|Dominica|600.0|2023|Commonwealth of Dominica
DK|DNK|Denmark|114.4|2025|Kingdom of Denmark
DO|DOM|Dominican Republic|537.5|2025
DZ|DZA|Algeria|632.9|2024|People's Democratic Republic of Algeria
EC|ECU|Ecuador|159.0|2025|Republic of Ecuador
EG|EGY|Egypt|563.2|2025|Arab Republic of Egypt
ER|ERI|Eritrea|577.8|2024|the State of Eritrea
EH|ESH|Western Sahara|666.7|2009
ES|ESP|Spain|153.6|2025|Kingdom of Spain
EE|EST|Estonia|319.1|2025|Republic of Estonia
ET|ETH|Ethiopia|23.1|2025|Federal Democratic Republic of Ethiopia
FI|FIN|Finland|57.5|2025|Republic of Finland
FJ|FJI|Fiji|278.3|2024|Republic of Fiji
FK|FLK|Falkland Islands|1000.0|2023|Falkland Islands (Malvinas)
FR|FRA|France|41.4|2025|French Republic
FO|FRO|Faroe Islands|346.9|2023
GA|GAB|Gabon|523.1|2024|Gabonese Republic
GB|GBR|United Kingdom|217.4|2025|Britain|Great Britain|UK|United Kingdom of Great Britain and Northern Ireland
GE|GEO|Georgia|145.9|2025
GH|GHA|Ghana|468.9|2024|Republic of Ghana
GI|GIB|Gibraltar|590.9|2024
GN|GIN|Guinea|181.1|2024|Republic of Guinea
GP|GLP|Guadeloupe|497.0|2023
GM|GMB|Gambia|666.7|2024|Republic of the Gambia
GW|GNB|Guinea-Bissau|625.0|2024|Republic of Guinea-Bissau
GQ|GNQ|Equatorial Guinea|644.3|2024|Republic of Equatorial Guinea
GR|GRC|Greece|315.1|2025|Hellenic Republic
GD|GRD|Grenada|666.7|2024
GL|GRL|Greenland|150.0|2024
GT|GTM|Guatemala|301.5|2024|Republic of Guatemala
GF|GUF|French Guiana|244.9|2023
GU|GUM|Guam|607.5|2024
GY|GUY|Guyana|644.9|2024|Republic of Guyana
HK|HKG|Hong Kong|675.5|2024|Hong Kong Special Administrative Region of China
HN|HND|Honduras|322.1|2024|Republic of Honduras
HR|HRV|Croatia|158.5|2025|Republic of Croatia
HT|HTI|Haiti|534.9|2024|Republic of Haiti
HU|HUN|Hungary|163.0|2025
ID|IDN|Indonesia|680.2|2024|Republic of Indonesia
IN|IND|India|670.1|2025|Republic of India
IE|IRL|Ireland|256.5|2025
IR|IRN|Iran|659.5|2025|Iran, Islamic Republic of|Islamic Republic of Iran
IQ|IRQ|Iraq|683.1|2024|Republic of Iraq
IS|ISL|Iceland|27.8|2024|Republic of Iceland
IL|ISR|Israel|492.7|2025|State of Israel
IT|ITA|Italy|284.8|2025|Italian Republic
JM|JAM|Jamaica|563.0|2024
JO|JOR|Jordan|529.8|2024|Hashemite Kingdom of Jordan
JP|JPN|Japan|477.3|2025
KZ|KAZ|Kazakhstan|805.3|2025|Republic of Kazakhstan
KE|KEN|Kenya|95.4|2025|Republic of Kenya
KG|KGZ|Kyrgyzstan|152.7|2025|Kyrgyz Republic
KH|KHM|Cambodia|498.9|2025|Kingdom of Cambodia
KI|KIR|Kiribati|500.0|2024|Republic of Kiribati
KN|KNA|Saint Kitts and Nevis|608.7|2024
KR|KOR|South Korea|417.1|2025|Korea, Republic of
KW|KWT|Kuwait|635.3|2025|State of Kuwait
LA|LAO|Laos|232.1|2024|Lao People's Democratic Republic
LB|LBN|Lebanon|389.5|2024|Lebanese Republic
LR|LBR|Liberia|315.8|2024|Republic of Liberia
LY|LBY|Libya|826.8|2024
LC|LCA|Saint Lucia|650.0|2024
LK|LKA|Sri Lanka|329.3|2025|Democratic Socialist Republic of Sri Lanka
LS|LSO|Lesotho|20.8|2022|Kingdom of Lesotho
LT|LTU|Lithuania|138.4|2025|Republic of Lithuania
LU|LUX|Luxembourg|123.4|2025|Grand Duchy of Luxembourg
LV|LVA|Latvia|138.8|2025|Republic of Latvia
MO|MAC|Macao|474.4|2024|Macao Special Administrative Region of China|Macau
MA|MAR|Morocco|596.4|2025|Kingdom of Morocco
MD|MDA|Moldova|633.1|2025|Moldova, Republic of|Republic of Moldova
MG|MDG|Madagascar|432.1|2024|Republic of Madagascar
MV|MDV|Maldives|611.8|2024|Republic of Maldives
MX|MEX|Mexico|474.0|2025|United Mexican States
MK|MKD|North Macedonia|441.4|2025|Republic of North Macedonia
ML|MLI|Mali|538.6|2024|Republic of Mali
MT|MLT|Malta|484.0|2025|Republic of Malta
MM|MMR|Myanmar|503.0|2024|Republic of Myanmar
ME|MNE|Montenegro|264.2|2025
MN|MNG|Mongolia|816.3|2025
MZ|MOZ|Mozambique|129.4|2024|Republic of Mozambique
MR|MRT|Mauritania|512.1|2024|Islamic Republic of Mauritania
MS|MSR|Montserrat|1000.0|2024
MQ|MTQ|Martinique|529.8|2023
MU|MUS|Mauritius|642.2|2024|Republic of Mauritius
MW|MWI|Malawi|54.6|2024|Republic of Malawi
MY|MYS|Malaysia|602.0|2025
NA|NAM|Namibia|48.8|2024|Republic of Namibia
NC|NCL|New Caledonia|560.9|2024
NE|NER|Niger|673.7|2024|Republic of the Niger
NG|NGA|Nigeria|455.7|2025|Federal Republic of Nigeria
NI|NIC|Nicaragua|300.9|2024|Republic of Nicaragua
NL|NLD|Netherlands|253.6|2025|Kingdom of the Netherlands
NO|NOR|Norway|28.1|2025|Kingdom of Norway
NP|NPL|Nepal|24.3|2024|Federal Democratic Republic of Nepal
NR|NRU|Nauru|600.0|2024|Republic of Nauru
NZ|NZL|New Zealand|92.8|2025
OM|OMN|Oman|544.5|2025|Sultanate of Oman
PK|PAK|Pakistan|346.6|2025|Islamic Republic of Pakistan
PA|PAN|Panama|221.2|2024|Republic of Panama
PE|PER|Peru|238.2|2025|Republic of Peru
PH|PHL|Philippines|588.3|2025|Republic of the Philippines
PG|PNG|Papua New Guinea|513.7|2024|Independent State of Papua New Guinea
PL|POL|Poland|588.6|2025|Republic of Poland
PR|PRI|Puerto Rico|654.7|2025
KP|PRK|North Korea|340.6|2024|Democratic People's Republic of Korea|Korea, Democratic People's Republic of
PT|PRT|Portugal|127.9|2025|Portuguese Republic
PY|PRY|Paraguay|24.7|2025|Republic of Paraguay
PS|PSE|Palestine|414.1|2024|Palestine, State of|the State of Palestine
PF|PYF|French Polynesia|430.6|2024
QA|QAT|Qatar|581.5|2025|State of Qatar
RE|REU|Reunion|394.1|2023|Réunion
RO|ROU|Romania|250.8|2025
RU|RUS|Russia|449.7|2025|Russian Federation
RW|RWA|Rwanda|354.0|2024|Rwandese Republic
SA|SAU|Saudi Arabia|692.0|2024|Kingdom of Saudi Arabia
SD|SDN|Sudan|153.7|2024|Republic of the Sudan
SN|SEN|Senegal|540.0|2024|Republic of Senegal
SG|SGP|Singapore|497.1|2025|Republic of Singapore
SH|SHN|Saint Helena|1000.0|2023|Saint Helena, Ascension and Tristan da Cunha
SB|SLB|Solomon Islands|636.4|2024
SL|SLE|Sierra Leone|47.6|2024|Republic of Sierra Leone
SV|SLV|El Salvador|139.3|2025|Republic of El Salvador
SO|SOM|Somalia|511.6|2024|Federal Republic of Somalia
PM|SPM|Saint Pierre and Miquelon|600.0|2023
RS|SRB|Serbia|695.8|2025|Republic of Serbia
SS|SSD|South Sudan|642.9|2024|Republic of South Sudan
ST|STP|Sao Tome and Principe|555.6|2023|Democratic Republic of Sao Tome and Principe
SR|SUR|Suriname|321.8|2024|Republic of Suriname
SK|SVK|Slovakia|94.8|2025|Slovak Republic
SI|SVN|Slovenia|183.3|2025|Republic of Slovenia
SE|SWE|Sweden|35.3|2025|Kingdom of Sweden
SZ|SWZ|Eswatini|131.2|2024|Kingdom of Eswatini|Swaziland
SC|SYC|Seychelles|555.6|2024|Republic of Seychelles
SY|SYR|Syria|706.2|2024|Syrian Arab Republic
TC|TCA|Turks and Caicos Islands|629.6|2024
TD|TCD|Chad|621.6|2024|Republic of Chad
TG|TGO|Togo|422.5|2024|Togolese Republic
TH|THA|Thailand|545.7|2025|Kingdom of Thailand
TJ|TJK|Tajikistan|72.6|2025|Republic of Tajikistan
TM|TKM|Turkmenistan|1306.3|2024
TL|TLS|East Timor|666.7|2024|Democratic Republic of Timor-Leste|Timor-Leste
TO|TON|Tonga|571.4|2024|Kingdom of Tonga
TT|TTO|Trinidad and Tobago|681.7|2024|Republic of Trinidad and Tobago
TN|TUN|Tunisia|560.3|2025|Republic of Tunisia
TR|TUR|Turkey|474.7|2025|Republic of Türkiye|Turkiye|Türkiye
TW|TWN|Taiwan|633.2|2025|Taiwan, Province of China
TZ|TZA|Tanzania|345.0|2024|Tanzania, United Republic of|United Republic of Tanzania
UG|UGA|Uganda|58.5|2024|Republic of Uganda
UA|UKR|Ukraine|250.5|2022
UY|URY|Uruguay|80.4|2025|Eastern Republic of Uruguay
US|USA|United States|384.4|2025|United States of America
UZ|UZB|Uzbekistan|1000.0|2025|Republic of Uzbekistan
VC|VCT|Saint Vincent and the Grenadines|600.0|2024
VE|VEN|Venezuela|85.9|2024|Bolivarian Republic of Venezuela|Venezuela, Bolivarian Republic of
VG|VGB|British Virgin Islands|647.1|2023|Virgin Islands, British
VI|VIR|United States Virgin Islands|632.4|2023|Virgin Islands of the United States|Virgin Islands, U.S.
VN|VNM|Vietnam|460.7|2025|Socialist Republic of Viet Nam|Viet Nam
VU|VUT|Vanuatu|500.0|2023|Republic of Vanuatu
WS|WSM|Samoa|375.0|2024|Independent State of Samoa
YE|YEM|Yemen|592.4|2024|Republic of Yemen
ZA|ZAF|South Africa|699.3|2025|Republic of South Africa
ZM|ZMB|Zambia|119.7|2024|Republic of Zambia
ZW|ZWE|Zimbabwe|384.0|2024|Republic of Zimbabwe)"
