package io.freshet.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A self-signed certificate for 127.0.0.1, which serves as a server's, a client's and their authority's.
 *
 * @param keyStore PKCS #12 with both the certificate and the key, under {@link #PASSWORD}
 */
public record Certificate(Path pem, Path keyPem, Path keyStore) {
    public static final String PASSWORD = "store-password";

    private static final String ALIAS = "test";

    public static Certificate generate() {
        Path directory = RunDirectory.get().newDirectory("certificate");
        Certificate files = new Certificate(
                directory.resolve("certificate.pem"), directory.resolve("key.pem"), directory.resolve("store.p12"));
        List<String> keytool = new ArrayList<>();
        keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", ALIAS, "-dname", "CN=Freshet test"));
        keytool.addAll(List.of("-ext", "san=ip:" + Ports.HOST, "-ext", "bc:c"));
        keytool.addAll(List.of("-keystore", files.keyStore.toString(), "-storepass", PASSWORD));
        LocalProcess.runToEnd("keytool", directory, new ProcessBuilder(keytool));
        Unchecked.run(files::export);
        return files;
    }

    private void export() throws IOException {
        try {
            KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
            write(pem, "CERTIFICATE", store.getCertificate(ALIAS).getEncoded());
            write(
                    keyPem,
                    "PRIVATE KEY",
                    store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static void write(Path file, String label, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
