package io.freshet.springtests;

class MyBatisRows implements Rows {
    private final ItemMapper mapper;

    MyBatisRows(ItemMapper mapper) {
        this.mapper = mapper;
    }

    @Override
    public Item find(long id) {
        return new Item(id, mapper.name(id));
    }

    @Override
    public Item rename(long id, String name) {
        mapper.rename(id, name);
        return new Item(id, name);
    }
}
