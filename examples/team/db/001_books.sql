create table books (
    isbn text primary key,
    title text not null,
    author text not null
);
