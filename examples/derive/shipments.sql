CREATE TABLE shipments (
  id NUMERIC(20, 0) NOT NULL OPTIONS (description = "The number on the label."),
  weight NUMERIC(8, 3) NOT NULL,
  status STRING NOT NULL,
  `on` DATE
);
