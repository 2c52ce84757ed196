CREATE TABLE orders (number INT, job VARCHAR(40));
