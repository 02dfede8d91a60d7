import java.lang.reflect.Field;
import java.net.InetAddress;
import java.util.Arrays;

/**
 * Runs another main class with the JVM's wildcard address replaced by loopback. Hive 3.1 and
 * earlier have no setting for the address that the metastore binds.
 */
public final class Loopback {
    private Loopback() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Field implField = InetAddress.class.getDeclaredField("impl");
        implField.setAccessible(true);
        Object impl = implField.get(null);
        Field wildcard = impl.getClass().getDeclaredField("anyLocalAddress");
        wildcard.setAccessible(true);
        wildcard.set(impl, InetAddress.getLoopbackAddress());

        // The JVM does not let its command line set this property.
        System.setProperty("java.version", System.getProperty("loopback.java.version", System.getProperty("java.version")));

        // A server that fails to start leaves threads behind, which would keep its port open.
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
