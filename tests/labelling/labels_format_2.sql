-- Labels as format 2 of the ledger stores them. Every later release must read them alike.
INSERT INTO labellings(name, seed, classes) VALUES('texts.csv', 7,
  '[{"name":"meals","earlier":["food"],"removed":false},{"name":"music","earlier":[],"removed":false}]');
INSERT INTO labels(labelling, request, step, time, person, action, text, class, chosen_by) VALUES
  ('texts.csv', 'c', 1, 1.8e9, 'Ana', 'label', '058804ec0fa91e35', 'food', 'active'),
  ('texts.csv', 'b', 2, 1.8e9, 'Ana', 'skip', '3fb92eb19b4c0d9e', NULL, 'search'),
  ('texts.csv', 'a', 3, 1.8e9, 'Ana', 'label', '3fb92eb19b4c0d9e', 'music', 'search');
