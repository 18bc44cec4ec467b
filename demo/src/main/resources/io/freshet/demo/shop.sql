CREATE TABLE product (
    id       integer PRIMARY KEY,
    name     text NOT NULL,
    price    numeric(8, 2) NOT NULL CHECK (price >= 0),
    in_stock boolean NOT NULL DEFAULT true
);

INSERT INTO product (id, name, price) VALUES
    (1, 'Enamel kettle', 34.90),
    (2, 'Cast-iron pan', 42.00),
    (3, 'Linen apron', 19.50),
    (4, 'Bread knife', 27.80),
    (5, 'Oak cutting board', 31.00),
    (6, 'Coffee grinder', 58.00),
    (7, 'Glass teapot', 24.90),
    (8, 'Stoneware mug', 9.50),
    (9, 'Wool blanket', 79.00),
    (10, 'Reading lamp', 64.00),
    (11, 'Wall clock', 38.50),
    (12, 'Watering can', 16.90),
    (13, 'Pruning shears', 22.40),
    (14, 'Canvas rucksack', 69.00),
    (15, 'Steel flask', 21.00),
    (16, 'Storm lantern', 29.90),
    (17, 'Pocket compass', 14.20),
    (18, 'Folding stool', 18.00),
    (19, 'Bicycle pump', 26.50),
    (20, 'Tyre levers', 4.80),
    (21, 'Dotted notebook', 7.90),
    (22, 'Fountain pen', 33.00),
    (23, 'Brass ruler', 11.60),
    (24, 'Desk tray', 15.00);

CREATE TYPE drive AS ENUM ('electric', 'hybrid', 'diesel');

CREATE TABLE vehicle (
    depot         text,
    number        integer,
    tracker       uuid NOT NULL DEFAULT gen_random_uuid(),
    model         text NOT NULL,
    drive         drive NOT NULL,
    odometer_km   numeric(8, 1) NOT NULL,
    in_service    date NOT NULL,
    last_seen     timestamptz NOT NULL DEFAULT now(),
    equipment     text[] NOT NULL,
    cargo         jsonb NOT NULL,
    PRIMARY KEY (depot, number)
);

INSERT INTO vehicle (depot, number, model, drive, odometer_km, in_service, equipment, cargo) VALUES
    ('north', 1, 'City van', 'electric', 18240.5, '2024-03-11', '{shelves}', '{"kg": 750, "m3": 4.2}'),
    ('north', 2, 'City van', 'electric', 9310.0, '2024-09-02', '{shelves,ramp}', '{"kg": 750, "m3": 4.2}'),
    ('north', 3, 'Box truck', 'diesel', 142877.3, '2019-06-17', '{tail-lift}', '{"kg": 3200, "m3": 21}'),
    ('north', 4, 'Cargo bike', 'electric', 3105.8, '2025-04-28', '{}', '{"kg": 120, "m3": 0.5}'),
    ('south', 1, 'Panel van', 'hybrid', 61002.1, '2022-01-24', '{roof-rack}', '{"kg": 1100, "m3": 8}'),
    ('south', 2, 'Chilled van', 'diesel', 88450.9, '2021-05-10', '{fridge}', '{"kg": 950, "m3": 7, "celsius": 4}'),
    ('south', 3, 'Flatbed', 'diesel', 120318.4, '2018-10-01', '{crane,straps}', '{"kg": 4500}'),
    ('south', 4, 'City van', 'electric', 25976.2, '2023-08-14', '{shelves}', '{"kg": 750, "m3": 4.2}'),
    ('harbour', 1, 'Tractor unit', 'diesel', 310540.0, '2017-02-06', '{twist-locks}', '{"kg": 24000}'),
    ('harbour', 2, 'Box truck', 'hybrid', 47219.6, '2023-02-20', '{tail-lift,ramp}', '{"kg": 3000, "m3": 20}'),
    ('harbour', 3, 'Panel van', 'electric', 12004.7, '2024-11-18', '{}', '{"kg": 1000, "m3": 8}'),
    ('harbour', 4, 'Cargo bike', 'electric', 1488.3, '2025-07-07', '{rain-cover}', '{"kg": 120, "m3": 0.5}');
