package io.freshet.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;

@AnalyzeClasses(packages = "io.freshet", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {

    @ArchTest
    static final ArchRule THE_CORE_KNOWS_NO_SPRING = noClasses()
            .that()
            .resideOutsideOfPackage("io.freshet.spring..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("org.springframework..", "io.freshet.spring..");

    @ArchTest
    static final ArchRule THE_STARTER_REACHES_THE_SERVERS_THROUGH_THE_CORE = noClasses()
            .that()
            .resideInAPackage("io.freshet.spring..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("io.freshet.postgres", "io.freshet.kafka", "io.freshet.redis", "io.freshet.testing..");
}
