-- A labelling and a simulation as format 2 stores them. Never edit this.
BEGIN TRANSACTION;
CREATE TABLE events(
  study TEXT, step INTEGER, kind TEXT, trial INTEGER, epoch INTEGER, value REAL, joules REAL,
  detail TEXT, PRIMARY KEY(study, step));
CREATE TABLE hardware(id TEXT PRIMARY KEY, description TEXT);
INSERT INTO "hardware" VALUES('9ab2bcb9ddc994c2','{"cpu":"AMD EPYC","cpu_count":2,"cpu_power":"280 W over 128 threads, typical of AMD Milan","virtual_machine":true,"gpus":"","gpu_count":0,"memory_gb":25.272467456,"sensors":[],"os":"Linux","leanwatt":"0.1.0"}');
CREATE TABLE labellings(name TEXT PRIMARY KEY, seed INTEGER, classes TEXT);
INSERT INTO "labellings" VALUES('texts.csv',0,'[{"name":"good","earlier":[],"removed":false},{"name":"poor","earlier":["bad"],"removed":false}]');
CREATE TABLE labels(
  labelling TEXT, request TEXT, step INTEGER, time REAL, person TEXT, action TEXT, text TEXT,
  class TEXT, chosen_by TEXT, PRIMARY KEY(labelling, request));
INSERT INTO "labels" VALUES('texts.csv','2834cbf2870f48b18ace2dbd2d92b07e',1,1799415225.4082789,'A','label','93785517916fb851','good','search');
INSERT INTO "labels" VALUES('texts.csv','ff050a317e144f578d9978b0245298b2',2,1799415225.4194479,'A','label','8c8c7b6190053361','good','search');
INSERT INTO "labels" VALUES('texts.csv','2978fb9c29eb44b69bbc29cc3083b269',3,1799415225.420758,'A','undo','8c8c7b6190053361',NULL,'search');
INSERT INTO "labels" VALUES('texts.csv','fb6bc5823ce34a36b465eef23baee789',4,1799415225.4218853,'A','label','8c8c7b6190053361','bad','search');
INSERT INTO "labels" VALUES('texts.csv','97c0fc7cb0b345e3a1c997bd87a7e340',5,1799415225.4236355,'A','label','9e98052ca67fde19','good','search');
INSERT INTO "labels" VALUES('texts.csv','70dc60c14db7467d871230bd8640343c',6,1799415225.4254296,'A','skip','0eb9126df6d17a9c',NULL,'search');
INSERT INTO "labels" VALUES('texts.csv','8e6e1567a97341de821af09c5dbdb4c6',7,1799415225.4289742,'A','label','7a247e41e231c692','good','search');
INSERT INTO "labels" VALUES('texts.csv','d4906ec6598e44fbbfd777cca17fe52e',8,1799415225.433126,'B','label','7a247e41e231c692','bad','search');
INSERT INTO "labels" VALUES('texts.csv','fcf75e9f235543728a46fc482a7b2075',9,1799415225.4341786,'B','settle','7a247e41e231c692','bad','search');
CREATE TABLE rounds(
  course TEXT, number INTEGER, labels INTEGER, chosen TEXT, model TEXT, f1 REAL, weighted_f1 REAL,
  train TEXT, query TEXT, evaluation TEXT, ending TEXT, PRIMARY KEY(course, number));
INSERT INTO "rounds" VALUES('2e4ceff13f851d0b',0,4,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "rounds" VALUES('24db02d650510ced',0,4,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "rounds" VALUES('354fd67032e00660',1,10,'[70,59,78,37,76,67,46,32,1,22]','proxy',0.91534391534391535,0.91534391534391524,'{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.014853916994393427,"cpu_seconds":0.006605497999999989,"seconds":0.006748055999196366}','{"measured_joules":0.0,"estimated_joules":0.002415574443037638,"cpu_seconds":0.0010737810000000514,"seconds":0.001074783000149182}','');
INSERT INTO "rounds" VALUES('354fd67032e00660',2,20,'[45,43,74,6,14,23,30,82,2,73]','proxy',1.0,1.0,'{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.006470670177225357,"cpu_seconds":0.0028757530000000364,"seconds":0.002900761999626411}','{"measured_joules":0.0,"estimated_joules":7.306293486109006e-05,"cpu_seconds":3.2481000000028626e-05,"seconds":3.241100057493895e-05}','');
INSERT INTO "rounds" VALUES('354fd67032e00660',3,20,'[]','encoder',0.88597513597513589,0.88597513597513589,'{"measured_joules":0.0,"estimated_joules":0.0791761199545562,"cpu_seconds":0.03510163599999999,"seconds":0.036343990001114435}','{"measured_joules":0.0,"estimated_joules":1.5561117618578812e-05,"cpu_seconds":6.944000000008721e-06,"seconds":5.9820013120770454e-06}','{"measured_joules":0.0,"estimated_joules":0.0016977502162873748,"cpu_seconds":0.0007520480000000052,"seconds":0.0007723769995209295}','labels');
INSERT INTO "rounds" VALUES('09a0ba42a15591d3',1,10,'[4,31,55,52,28,53,0,71,11,42]','proxy',0.86109890109890108,0.86109890109890108,'{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.00747159833193789,"cpu_seconds":0.0033124119999999313,"seconds":0.0033425700003135717}','');
INSERT INTO "rounds" VALUES('09a0ba42a15591d3',2,20,'[39,66,54,67,58,36,9,40,48,74]','proxy',0.89063714063714061,0.8906371406371405,'{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.0005771630436353092,"cpu_seconds":0.0002560590000000307,"seconds":0.0002557499992690282}','');
INSERT INTO "rounds" VALUES('09a0ba42a15591d3',3,20,'[]','encoder',0.85852311939268466,0.85852311939268466,'{"measured_joules":0.0,"estimated_joules":0.038439180634553316,"cpu_seconds":0.017042086999999873,"seconds":0.017132463999587344}','{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.001451997890740131,"cpu_seconds":0.0006436650000000155,"seconds":0.000644908001049771}','labels');
INSERT INTO "rounds" VALUES('26c2046fb19ac3a7',1,84,'[]','encoder',0.85132832080200505,0.85132832080200505,'{"measured_joules":0.0,"estimated_joules":0.06838293841491394,"cpu_seconds":0.030354880999999945,"seconds":0.030437596999036032}','{"measured_joules":0.0,"estimated_joules":0.0,"cpu_seconds":0.0,"seconds":0.0}','{"measured_joules":0.0,"estimated_joules":0.0015270582732351823,"cpu_seconds":0.0006778590000000029,"seconds":0.0006795130011596484}','pool');
CREATE TABLE runs(
  id TEXT PRIMARY KEY, parent TEXT, name TEXT, kind TEXT, state TEXT,
  started REAL, seconds REAL, cpu_seconds REAL, joules REAL, source TEXT,
  cpu_measured REAL, cpu_estimated REAL, cpu_low REAL, cpu_high REAL,
  memory_measured REAL, memory_estimated REAL, memory_low REAL, memory_high REAL,
  gpu_measured REAL, gpu_estimated REAL, gpu_low REAL, gpu_high REAL,
  tpu_measured REAL, tpu_estimated REAL, tpu_low REAL, tpu_high REAL,
  machine_joules REAL, gap_seconds REAL, gb_seconds REAL, power TEXT,
  intensity REAL, pue REAL, grid TEXT, country TEXT,
  command TEXT, exit_status INTEGER, note TEXT, process TEXT, hardware TEXT);
INSERT INTO "runs" VALUES('2e4ceff13f851d0b',NULL,'texts.csv','label','done',1799415225.392086,0.28481373000003574,0.26504880200000003,0.58265076044150099,'estimated',0.0,0.5797942543750001,0.28989712718750005,1.4494856359375,0.0,0.0028565060665008777,0.00057130121330017556,0.0042847590997513166,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.76726035369733481,0.0,0.0076173495106690078,'{"start":1799415000,"step":300,"joules":[0.582651]}',458.0,1.0,'world average, 2025',NULL,NULL,NULL,NULL,'elsewhere','9ab2bcb9ddc994c2');
INSERT INTO "runs" VALUES('24db02d650510ced',NULL,'texts.csv','label','done',1799415225.793473,0.24944870599996147,0.24140973200000002,0.5286694024089752,'estimated',0.0,0.52808378875000006,0.26404189437500003,1.320209471875,0.0,0.00058561365897516807,0.00011712273179503362,0.00087842048846275211,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.56830564101022463,0.0,0.0015616364239337817,'{"start":1799415000,"step":300,"joules":[0.528669]}',458.0,1.0,'world average, 2025',NULL,NULL,NULL,NULL,'elsewhere','9ab2bcb9ddc994c2');
INSERT INTO "runs" VALUES('25b7e339ba680394',NULL,'replay','simulate','done',1799415226.1250441,0.36505548700051399,0.35508395600000003,0.78528719000859171,'estimated',0.0,0.77674615375,0.388373076875,1.941865384375,0.0,0.0085410362585916951,0.0017082072517183391,0.012811554387887541,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,1.1304428130156758,0.0,0.022776096689577852,'{"start":1799415000,"step":300,"joules":[0.785287],"trace":{"seconds":[0.3399,0.02512],"cpu":[0.7233,0.05347],"memory":[0.006906,0.001635]}}',458.0,1.0,'world average, 2025',NULL,NULL,NULL,NULL,'elsewhere','9ab2bcb9ddc994c2');
CREATE TABLE simulations(name TEXT PRIMARY KEY, run TEXT, definition TEXT);
INSERT INTO "simulations" VALUES('replay','25b7e339ba680394','{"data":"r.csv","classes":["bad","good","odd"],"pool":84,"test":36,"model":"encoder","max_length":null,"seed":0,"repeats":1,"recipe":"lean","embedder":"encoder","strategy":"diverse","most_labels":20,"step":null,"pool_share":null,"int8":true,"stream":false,"until_settled":false,"budget":null,"courses":{"active":["354fd67032e00660"],"random":["09a0ba42a15591d3"],"full":["26c2046fb19ac3a7"]}}');
CREATE TABLE studies(name TEXT PRIMARY KEY, definition TEXT);
CREATE TABLE trials(
  run TEXT, number INTEGER, params TEXT, state TEXT, epochs INTEGER, value REAL, joules REAL,
  PRIMARY KEY(run, number));
CREATE INDEX running ON runs(state) WHERE state = 'running';
COMMIT;
PRAGMA user_version = 2;
