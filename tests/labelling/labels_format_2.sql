-- Labels as format 2 of the ledger stores them. Every later release must read them alike.
INSERT INTO labellings(name, seed, classes) VALUES('texts.csv', 7,
  '[{"name":"meals","earlier":["food"],"removed":false},{"name":"music","earlier":[],"removed":false}]');
INSERT INTO labels(labelling, request, step, time, person, action, text, class, chosen_by) VALUES
  ('texts.csv', 'c', 1, 1.8e9, 'Ana', 'label', '7dae20bd1ec1f58a', 'food', 'active'),
  ('texts.csv', 'b', 2, 1.8e9, 'Ana', 'skip', '934020cb5fd0cea2', NULL, 'search'),
  ('texts.csv', 'a', 3, 1.8e9, 'Ana', 'label', '934020cb5fd0cea2', 'music', 'search');
