CREATE TABLE shop.orders (
  id INT64 NOT NULL OPTIONS (description = "The order's number."),
  placed_at TIMESTAMP,
  total NUMERIC(10, 2),
  lines ARRAY<STRUCT<sku STRING NOT NULL, qty INT64 NOT NULL>>,
  coupon STRING
);
