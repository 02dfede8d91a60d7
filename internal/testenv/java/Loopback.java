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

        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
