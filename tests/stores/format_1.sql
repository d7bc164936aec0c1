-- A store of format 1. Every release must open it, so this file never changes.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1146241379;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE commits (revision INTEGER PRIMARY KEY, changes TEXT NOT NULL, crc INTEGER NOT NULL);
INSERT INTO "commits" VALUES(0,'[]',223132457);
INSERT INTO "commits" VALUES(1,'[[["DeviceClass","","gpu"],{"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass","metadata":{"name":"gpu","annotations":{"note":"caf\u00e9"}}}],[["ConfigMap","default","gone"],{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"gone"},"data":{"text":""}}]]',3116614060);
INSERT INTO "commits" VALUES(2,'[[["ResourceClaim","ml","a-gpu"],{"apiVersion":"resource.k8s.io/v1beta1","kind":"ResourceClaim","metadata":{"name":"a-gpu","namespace":"ml"},"spec":{"devices":{"requests":[{"name":"gpu","deviceClassName":"gpu"}]}}}],[["Pod","ml","trainer"],{"apiVersion":"v1","kind":"Pod","metadata":{"name":"trainer","namespace":"ml"},"spec":{"containers":[{"name":"main","image":"app"}],"resourceClaims":[{"name":"gpu","resourceClaimName":"a-gpu"}]}}],[["ConfigMap","default","gone"],null]]',959931700);
CREATE TABLE objects (kind TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL, manifest TEXT NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (kind, namespace, name));
INSERT INTO "objects" VALUES('DeviceClass','','gpu','{"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass","metadata":{"name":"gpu","annotations":{"note":"caf\u00e9"}}}',109384989);
INSERT INTO "objects" VALUES('ResourceClaim','ml','a-gpu','{"apiVersion":"resource.k8s.io/v1beta1","kind":"ResourceClaim","metadata":{"name":"a-gpu","namespace":"ml"},"spec":{"devices":{"requests":[{"name":"gpu","deviceClassName":"gpu"}]}}}',2074695279);
INSERT INTO "objects" VALUES('Pod','ml','trainer','{"apiVersion":"v1","kind":"Pod","metadata":{"name":"trainer","namespace":"ml"},"spec":{"containers":[{"name":"main","image":"app"}],"resourceClaims":[{"name":"gpu","resourceClaimName":"a-gpu"}]}}',898590109);
COMMIT;
