package io.freshet.springtests;

import java.util.Map;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

@Mapper
public interface ItemMapper {
    @Select("SELECT name FROM item WHERE id = #{id}")
    String name(long id);

    @Update("UPDATE item SET name = #{name} WHERE id = #{id}")
    void rename(long id, String name);

    @Select("SELECT name FROM item WHERE id = #{id}")
    Map<String, String> row(long id);

    @Cacheable("names")
    @Select("SELECT name FROM item WHERE id = #{id}")
    String cachedName(long id);

    @CacheEvict(cacheNames = "names", key = "#id")
    @Update("UPDATE item SET name = #{name} WHERE id = #{id}")
    void renameAndEvict(long id, String name);
}
