module it.plain {
  requires io.github.delayqueue;
  requires redis.clients.jedis;

  // Automatic modules cannot declare what they need, so the application does.
  requires com.google.gson;
  requires java.sql;
  requires org.apache.commons.pool2;
  requires org.json;
  requires org.slf4j;
}
