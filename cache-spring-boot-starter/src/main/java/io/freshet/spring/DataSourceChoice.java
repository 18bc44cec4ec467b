package io.freshet.spring;

import io.freshet.MisconfigurationException;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.StringUtils;

/** Picks the application's data source whose database holds the outbox. A guess could lose invalidations. */
final class DataSourceChoice {

    private DataSourceChoice() {}

    /** Returns the named bean, or else the only or the primary one. */
    static DataSource among(ListableBeanFactory beans, @Nullable String name) {
        List<String> names =
                Arrays.asList(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class));
        if (names.isEmpty()) {
            throw new MisconfigurationException(
                    "Freshet needs a DataSource bean, and the application has none.",
                    "Set spring.datasource.url and leave Boot's DataSourceAutoConfiguration on, or declare one.");
        }
        String advice = "Set freshet.data-source to the one whose transactions change the cached data: "
                + String.join(", ", names) + ".";
        if (StringUtils.hasText(name)) {
            if (!beans.containsBean(name) || !beans.isTypeMatch(name, DataSource.class)) {
                throw new MisconfigurationException("No DataSource bean is called " + name + ".", advice);
            }
            return beans.getBean(name, DataSource.class);
        }
        DataSource chosen = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (chosen == null) {
            throw new MisconfigurationException("There are several DataSource beans, and no one is primary.", advice);
        }
        return chosen;
    }
}
