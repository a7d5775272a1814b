#include "base/map.h"
#include "unit.h"

enum { KEY_COUNT = 5000 };
static const char KEYS[KEY_COUNT]; /* only their addresses count */

TEST(a_second_put_replaces_the_value)
{
    clp_map map = {0};
    size_t value = 0;
    assert_false(clp_map_get(&map, KEYS, &value));
    assert_true(clp_map_put(&map, KEYS, 1));
    assert_true(clp_map_put(&map, KEYS, 2));
    assert_true(clp_map_get(&map, KEYS, &value));
    assert_int_equal(value, 2);
    assert_int_equal(map.count, 1);
    clp_map_free(&map);
}

TEST(removing_keys_leaves_the_others)
{
    clp_map map = {0};
    for (size_t i = 0; i < KEY_COUNT; i++)
        assert_true(clp_map_put(&map, KEYS + i, i));
    for (size_t i = 0; i < KEY_COUNT; i += 3)
        clp_map_remove(&map, KEYS + i);
    for (size_t i = 0; i < KEY_COUNT; i++) {
        size_t value = i;
        assert_int_equal(clp_map_get(&map, KEYS + i, &value), i % 3 != 0);
        assert_int_equal(value, i);
    }
    assert_int_equal(map.count, KEY_COUNT * 2 / 3);
    clp_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_second_put_replaces_the_value),
                                       cmocka_unit_test(removing_keys_leaves_the_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
