package io.freshet.testing;

import java.util.List;

/**
 * A broker that enforces ACLs, with a SASL_SSL listener for SCRAM-SHA-512 and PLAIN. It is always a local process.
 * Thread-safe.
 */
public final class SecureKafka implements AutoCloseable {
    /** The one user of PLAIN. Those of SCRAM are made with an admin client. */
    public static final String PLAIN_USER = "plain";

    public static final String PLAIN_PASSWORD = "plain-password";

    private final Kafka broker;
    private final int securePort = Ports.free();

    private SecureKafka(Certificate certificate) {
        String jaas = "listener.name.secure.%s.sasl.jaas.config=org.apache.kafka.common.security.%s required%s;";
        KafkaConfig config = new KafkaConfig(
                Ports.free(),
                Ports.free(),
                List.of(new KafkaConfig.Listener("SECURE", "SASL_SSL", securePort, securePort)),
                List.of(
                        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users=User:ANONYMOUS",
                        "ssl.keystore.type=PKCS12",
                        "ssl.keystore.location=" + certificate.keyStore(),
                        "ssl.keystore.password=" + Certificate.PASSWORD,
                        "sasl.enabled.mechanisms=SCRAM-SHA-512,PLAIN",
                        jaas.formatted("scram-sha-512", "scram.ScramLoginModule", ""),
                        jaas.formatted(
                                "plain",
                                "plain.PlainLoginModule",
                                " user_" + PLAIN_USER + "=\"" + PLAIN_PASSWORD + '"')));
        broker = new Kafka(config, new LocalBackend());
    }

    public static SecureKafka start(Certificate certificate) {
        SecureKafka kafka = new SecureKafka(certificate);
        kafka.broker.start();
        return kafka;
    }

    public String bootstrapServers() {
        return Ports.hostAndPort(securePort);
    }

    /** A plain listener, whose clients may do anything. */
    public String adminBootstrapServers() {
        return broker.bootstrapServers();
    }

    @Override
    public void close() {
        broker.dispose();
    }
}
